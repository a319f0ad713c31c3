#include "layout/flat_struct.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "clabi/error.hpp"
#include "layout/scalars.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t most_scalars = std::size_t{1} << 24U;
constexpr std::size_t widest_scalar = 8;

constexpr auto padding_words = std::to_array<std::string_view>(
    {"pad", "padding", "clabipadding", "reserved", "unused", "dummy", "filler", "spare", "align"});

std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name);
  std::erase(loose, '_');
  return loose;
}

}  // namespace

FlatStruct::FlatStruct(const Layout& layout, std::set<const Layout*> sampled)
    : size_(layout.size), sampled_(std::move(sampled)), rows_(member_rows(layout)) {
  for (const MemberRow& row : rows_) {
    by_path_.emplace(row.path, &row);
    by_member_.emplace(row.member, &row);
    by_loose_name_.emplace(loose_name(row.member->name), &row);
  }
  flatten(layout, 0, nullptr);
  std::ranges::stable_sort(scalars_, {}, &FlatScalar::offset);
}

void FlatStruct::flatten(const Layout& layout, std::size_t offset, const MemberRow* row) {
  if (layout.kind == Layout::Kind::structure) {
    for (const Member& member : layout.members) {
      flatten(member.layout, offset + member.offset, by_member_.at(&member));
    }
    return;
  }
  const std::size_t length = sampled_.contains(&layout) ? 1 : layout.length;
  for (std::size_t i = 0; i < length; ++i) {
    if (layout.kind == Layout::Kind::array) {
      const Layout& element = layout.members.front().layout;
      flatten(element, offset + i * element.size, row);
    } else if (scalars_.size() < most_scalars) {
      scalars_.push_back({offset + i * scalar_size(layout.scalar), &layout, row, i == 3});
    } else {
      throw InputError(fmt::format(
          "{} is too large to compare scalar by scalar; give it one name and shape on both sides",
          row->path));
    }
  }
}

const MemberRow* FlatStruct::find(const std::string& path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

const MemberRow* FlatStruct::find_alike(std::string_view name) const {
  const std::string loose = loose_name(name);
  return by_loose_name_.count(loose) == 1 ? by_loose_name_.find(loose)->second : nullptr;
}

std::vector<const FlatScalar*> FlatStruct::overlapping(const FlatScalar& scalar) const {
  const std::size_t earliest = scalar.offset - std::min(scalar.offset, widest_scalar - 1);
  const std::size_t end = scalar.offset + scalar_size(scalar.type->scalar);
  std::vector<const FlatScalar*> found;
  for (auto each = std::ranges::lower_bound(scalars_, earliest, {}, &FlatScalar::offset);
       each != scalars_.end() && each->offset < end; ++each) {
    if (each->offset + scalar_size(each->type->scalar) > scalar.offset) found.push_back(&*each);
  }
  return found;
}

bool names_padding(std::string_view name) {
  std::string stem = loose_name(name);
  stem.erase(stem.find_last_not_of("0123456789") + 1);
  // Many styles start a member's name with m, and no word for padding starts with it.
  if (stem.size() > 1 && stem.front() == 'm') stem.erase(0, 1);
  return stem.empty() || std::ranges::count(padding_words, stem) > 0;
}

bool hints_at_padding(std::string_view name) {
  const std::string loose = loose_name(name);
  return names_padding(name) ||
         std::ranges::any_of(padding_words, [&](auto word) { return contains(loose, word); });
}

}  // namespace clabi::detail
