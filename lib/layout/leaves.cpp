#include "layout/leaves.hpp"

#include <fmt/format.h>

#include "layout/declarations.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

void flatten(const Layout& layout, const std::string& path, std::size_t offset,
             std::vector<Leaf>& leaves) {
  const char* dot = path.empty() ? "" : ".";
  switch (layout.kind) {
    case Layout::Kind::scalar:
      leaves.push_back({path, offset, layout.scalar, layout.is_enum});
      break;
    case Layout::Kind::vector:
      for (std::size_t i = 0; i < layout.length; ++i) {
        leaves.push_back({fmt::format("{}{}s{:x}", path, dot, i),
                          offset + i * scalar_size(layout.scalar), layout.scalar});
      }
      break;
    case Layout::Kind::array:
      for (std::size_t i = 0; i < layout.length; ++i) {
        const Layout& element = layout.members.front().layout;
        flatten(element, fmt::format("{}[{}]", path, i), offset + i * element.size, leaves);
      }
      break;
    case Layout::Kind::structure:
      for (const Member& member : layout.members) {
        flatten(member.layout, path + dot + member.name, offset + member.offset, leaves);
      }
      break;
  }
}

}  // namespace

std::vector<Leaf> leaves_of(const Layout& layout) {
  std::vector<Leaf> leaves;
  flatten(layout, "", 0, leaves);
  return leaves;
}

std::string describe_type(const Layout& layout) {
  switch (layout.kind) {
    case Layout::Kind::scalar: return std::string(scalar_name(layout.scalar));
    case Layout::Kind::vector:
      return fmt::format("{}{}", scalar_name(layout.scalar), layout.length);
    case Layout::Kind::array:
      return describe_type(innermost_element(layout)) + array_suffix(layout);
    case Layout::Kind::structure: break;
  }
  return layout.name;
}

}  // namespace clabi::detail
