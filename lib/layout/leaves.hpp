#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// One scalar of a flattened layout.
struct Leaf {
  /// As C would reach it, such as "rest.s1" or "springs[2].steps".
  std::string path;
  std::size_t offset = 0;
  Scalar scalar = Scalar::u8;
  bool is_enum = false;
};

/// Every scalar of `layout`, in the order of declaration.
std::vector<Leaf> leaves_of(const Layout& layout);

/// A type as messages show it, such as "float3" or "Spring[4]".
std::string describe_type(const Layout& layout);

/// Whether `layout` or anything inside it satisfies `test`.
template <class Test>
bool holds(const Layout& layout, const Test& test) {
  bool found = test(layout);
  for (const Member& member : layout.members) found = found || holds(member.layout, test);
  return found;
}

}  // namespace clabi::detail
