#include "layout/member_rows.hpp"

#include <algorithm>

#include "layout/declarations.hpp"

namespace clabi::detail {
namespace {

void add_rows(const Layout& layout, const std::string& path, std::size_t offset,
              std::vector<MemberRow>& rows) {
  for (const Member& member : layout.members) {
    if (layout.kind == Layout::Kind::array) {
      add_rows(member.layout, path + "[0]", offset, rows);
      continue;
    }
    const std::string inner = path.empty() ? member.name : path + "." + member.name;
    rows.push_back({inner, offset + member.offset, &member});
    add_rows(member.layout, inner, offset + member.offset, rows);
  }
}

}  // namespace

bool MemberRow::has_members() const {
  return innermost_element(layout()).kind == Layout::Kind::structure;
}

std::vector<MemberRow> member_rows(const Layout& layout) {
  std::vector<MemberRow> rows;
  add_rows(layout, "", 0, rows);
  return rows;
}

void edit_members(Layout& layout, const std::function<void(const MemberRow&, Member&)>& edit) {
  std::vector<MemberRow> rows = member_rows(layout);
  std::ranges::reverse(rows);
  for (const MemberRow& row : rows) edit(row, const_cast<Member&>(*row.member));
}

}  // namespace clabi::detail
