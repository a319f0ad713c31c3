#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// A member at any depth of a struct. It points into that struct's layout.
struct MemberRow {
  /// Such as "springs[0].rest": an array of structs is entered at its first element.
  std::string path;
  /// From the start of the outermost struct.
  std::size_t offset = 0;
  const Member* member = nullptr;

  const Layout& layout() const { return member->layout; }
  /// Whether rows for its own members follow.
  bool has_members() const;
};

/// Every member of `layout` in order, each struct ahead of its own members.
std::vector<MemberRow> member_rows(const Layout& layout);

/// Lets `edit` change each member, inner ones first. The row tells where that member was.
void edit_members(Layout& layout, const std::function<void(const MemberRow&, Member&)>& edit);

}  // namespace clabi::detail
