#include "clabi/layout/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "clabi/error.hpp"
#include "clabi/layout/reflect.hpp"
#include "layout/identifiers.hpp"
#include "layout/scalars.hpp"

namespace clabi {

bool Layout::operator==(const Layout& other) const {
  const auto parts = [](const Layout& each) {
    return std::tie(each.kind, each.size, each.alignment, each.scalar, each.is_enum, each.length,
                    each.name, each.qualified_name, each.members, each.enumerators);
  };
  return parts(*this) == parts(other);
}

namespace detail {

Layout scalar_layout(Scalar scalar, bool is_enum) {
  return {.size = scalar_size(scalar),
          .alignment = scalar_size(scalar),
          .scalar = scalar,
          .is_enum = is_enum,
          .members = {}};
}

Layout vector_layout(Scalar scalar, std::size_t length, std::size_t size, std::size_t alignment) {
  const std::size_t width = scalar_size(scalar);
  if (length == 3 && size == 3 * width) {
    // OpenCL's 3-vectors are four elements wide, so this one becomes a struct.
    const Layout element = scalar_layout(scalar);
    const std::string name = fmt::format("tight_{}3", scalar_name(scalar));
    return struct_layout(name, name, size, alignment,
                         {{"x", 0, element}, {"y", width, element}, {"z", 2 * width, element}});
  }
  return {.kind = Layout::Kind::vector,
          .size = size,
          .alignment = size,
          .scalar = scalar,
          .length = length,
          .members = {}};
}

Layout array_layout(const Layout& element, std::size_t length) {
  return {.kind = Layout::Kind::array,
          .size = element.size * length,
          .alignment = element.alignment,
          .length = length,
          .members = {{"", 0, element}}};
}

Layout struct_layout(std::string_view name, std::string_view qualified_name, std::size_t size,
                     std::size_t alignment, std::vector<Member> members) {
  std::ranges::stable_sort(members, {}, &Member::offset);
  for (std::size_t i = 1; i < members.size(); ++i) {
    const Member& before = members[i - 1];
    if (before.offset + before.layout.size > members[i].offset) {
      throw InputError(fmt::format(
          "members {} and {} of {} overlap; list each member once, and one member of a union",
          before.name, members[i].name, qualified_name));
    }
  }
  return {.kind = Layout::Kind::structure,
          .size = size,
          .alignment = alignment,
          .name = name.empty() ? short_identifier(qualified_name) : std::string(name),
          .qualified_name = std::string(qualified_name),
          .members = std::move(members)};
}

}  // namespace detail
}  // namespace clabi
