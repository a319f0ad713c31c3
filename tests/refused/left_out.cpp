// Lists that leave out a member, each of which must draw a warning.

#include "clabi/layout/reflect.hpp"

struct Plain {
  char first, forgotten;
  int last;
};
template <>
struct clabi::Members<Plain> : MemberList<&Plain::first, &Plain::last> {};

struct Built {
  explicit Built(float all) : x(all), y(all), z(all) {}
  float x, y, z;
};
template <>
struct clabi::Members<Built> : MemberList<&Built::x, &Built::y> {};

std::string declarations() { return clabi::opencl_declarations<Plain, Built>(); }
