// Types that must not compile. The build picks one with -DCASE.

#include <array>
#include <string>

#include "clabi/compute.hpp"

struct Plain {
  int value;
};
struct Bool {
  bool flag;
};
struct NestedBool {
  int count;
  std::array<Bool, 2> flags;
};
struct Pointer {
  float* data;
};
struct BitField {
  unsigned low : 4;
  unsigned rest;
};
struct Keyword {
  int local;
};
struct Constructor {
  explicit Constructor(int v) : value(v) {}
  int value;
};
struct Derived : Plain {
  int more;
};
struct Union {
  union {
    int bits;
    float value;
  };
};
struct String {
  std::string name;
};
struct LongDouble {
  long double value;
};
struct Empty {};
struct ListedKeyword {
  int kernel[2];
};
using BareArray = std::array<int, 2>;

template <>
struct clabi::Members<ListedKeyword> : clabi::MemberList<&ListedKeyword::kernel> {};

void build(const clabi::Device& device) { const clabi::Kernel<CASE> kernel(device, "", "k"); }
