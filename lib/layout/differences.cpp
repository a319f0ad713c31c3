#include "layout/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "clabi/layout/detail/names.hpp"
#include "layout/declarations.hpp"
#include "layout/fixes.hpp"
#include "layout/flat_struct.hpp"
#include "layout/leaves.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

/// Whether two scalars or vectors read the same bits as the same values.
bool are_compatible(const Layout& a, const Layout& b, Signs signs) {
  if (a.scalar == b.scalar) return true;
  if (bits_type(a.scalar) != bits_type(b.scalar)) return false;
  // Most hosts have no half, and hold its bits in a ushort.
  if (a.scalar == Scalar::f16 || b.scalar == Scalar::f16) {
    return a.scalar == Scalar::u16 || b.scalar == Scalar::u16;
  }
  if (is_floating(a.scalar) || is_floating(b.scalar)) return false;
  return a.is_enum || b.is_enum || signs == Signs::may_differ;
}

std::string type_of(const MemberRow& row) { return describe_type(row.layout()); }

bool is_enum(const MemberRow& row) { return innermost_element(row.layout()).is_enum; }

/// Whether `member` of `own` overlaps a view of a union that `other` lacks.
bool has_lone_view(const Member& member, const Layout& own, const Layout& other) {
  return std::ranges::any_of(own.members, [&](const Member& view) {
    const bool overlaps = &view != &member && view.offset < member.offset + member.layout.size &&
                          member.offset < view.offset + view.layout.size;
    return overlaps && std::ranges::none_of(other.members, [&](const Member& each) {
             return each.name == view.name && each.layout.size == view.layout.size;
           });
  });
}

/// Finds the long arrays that both sides have. Comparing their first elements is enough.
void find_shared_arrays(const Layout& host, const Layout& device, std::set<const Layout*>& found) {
  constexpr std::size_t long_array_bytes = 4096;
  if (host.kind != device.kind || host.size <= long_array_bytes) return;
  if (host.kind == Layout::Kind::array && host.length == device.length &&
      host.size == device.size) {
    found.insert({&host, &device});
  }
  for (const Member& ours : host.members) {
    const auto theirs = std::ranges::find(device.members, ours.name, &Member::name);
    if (theirs == device.members.end() || theirs->offset != ours.offset) continue;
    if (!has_lone_view(ours, host, device) && !has_lone_view(*theirs, device, host)) {
      find_shared_arrays(ours.layout, theirs->layout, found);
    }
  }
}

/// Whether one side gave the start or the end of a padding array to another member.
bool is_shortened_padding(const MemberRow& a, const MemberRow& b) {
  const bool share_an_end =
      a.offset == b.offset || a.offset + a.layout().size == b.offset + b.layout().size;
  return share_an_end && a.layout().size != b.layout().size && hints_at_padding(a.member->name) &&
         (a.layout().kind == Layout::Kind::array || b.layout().kind == Layout::Kind::array) &&
         innermost_element(a.layout()).size == innermost_element(b.layout()).size;
}

class Comparison {
 public:
  Comparison(const Layout& host, const Layout& device, const std::set<const Layout*>& shared_arrays,
             Signs signs)
      : host_(host, shared_arrays), device_(device, shared_arrays), signs_(signs) {
    for (const MemberRow& row : host_.rows()) compare_namesakes(row);
    for (const FlatScalar& scalar : device_.scalars()) compare_scalar(scalar, false);
    for (const FlatScalar& scalar : host_.scalars()) compare_scalar(scalar, true);
    compare_sizes();
  }

  std::vector<Difference> differences() const {
    std::vector<Difference> all = errors_;
    all.insert(all.end(), notes_.begin(), notes_.end());
    return all;
  }

 private:
  const MemberRow* namesake_of(const MemberRow& row) const {
    if (const MemberRow* same = device_.find(row.path)) return same;
    if (row.has_members() || host_.find_alike(row.member->name) == nullptr) return nullptr;
    const MemberRow* alike = device_.find_alike(row.member->name);
    if (alike == nullptr || alike->has_members()) return nullptr;
    return host_.find(alike->path) == nullptr ? alike : nullptr;
  }

  void compare_namesakes(const MemberRow& ours) {
    const MemberRow* theirs = namesake_of(ours);
    if (theirs == nullptr || names_padding(ours.member->name)) return;
    if (is_shortened_padding(ours, *theirs)) {
      padding_.insert({&ours, theirs});
      return;
    }
    const Layout& our_element = innermost_element(ours.layout());
    const Layout& their_element = innermost_element(theirs->layout());
    if (ours.offset != theirs->offset) {
      report_move(ours, *theirs);
    } else {
      shift_ = 0;
    }
    if (!ours.has_members() && !theirs->has_members()) {
      if (!are_compatible(our_element, their_element, signs_)) report_types(ours, *theirs);
    } else if (ours.layout().length > 1 && ours.layout().length == theirs->layout().length &&
               ours.has_members() && theirs->has_members() &&
               ours.layout().size != theirs->layout().size) {
      blame(ours);
      blame(*theirs);
      errors_.push_back({true,
                         {ours.path},
                         fmt::format("an element of {} takes {} bytes on the host and {} on the "
                                     "device",
                                     ours.path, our_element.size, their_element.size),
                         fmt::format("make the two declarations of {} agree, in their padding too",
                                     their_element.name)});
    }
  }

  /// Members that one cause shifts by the same distance make one error.
  void report_move(const MemberRow& ours, const MemberRow& theirs) {
    blame(ours);
    blame(theirs);
    const auto shift = static_cast<std::ptrdiff_t>(theirs.offset - ours.offset);
    if (std::exchange(shift_, shift) == shift) {
      Difference& first = errors_[last_move_];
      if (first.members.size() == 1) first.message += ", and what follows moves with it";
      first.members.push_back(ours.path);
      return;
    }
    last_move_ = errors_.size();
    errors_.push_back({true,
                       {ours.path},
                       fmt::format("{} is at offset {} on the host and {} on the device", ours.path,
                                   ours.offset, theirs.offset),
                       fix_for_offset(host_, ours, device_, theirs)});
  }

  void report_types(const MemberRow& ours, const MemberRow& theirs) {
    blame(ours);
    blame(theirs);
    const std::string message =
        ours.path == theirs.path
            ? fmt::format("{} is {} on the host and {} on the device", ours.path, type_of(ours),
                          type_of(theirs))
            : fmt::format("the host's {} {} at offset {} meets the device's {} {} at offset {}",
                          type_of(ours), ours.path, ours.offset, type_of(theirs), theirs.path,
                          theirs.offset);
    errors_.push_back({true, paths(ours, theirs), message, fix_for_type(ours, theirs)});
  }

  bool is_padding(const MemberRow& row) const {
    return names_padding(row.member->name) || padding_.contains(&row);
  }

  bool agree(const FlatScalar& a, const FlatScalar& b) const {
    return a.offset == b.offset && are_compatible(*a.type, *b.type, signs_);
  }

  /// In a union the member of the same name is the one meant.
  const FlatScalar* partner_of(const FlatScalar& scalar, const FlatStruct& other) const {
    const FlatScalar* partner = nullptr;
    for (const FlatScalar* each : other.overlapping(scalar)) {
      if (agree(scalar, *each) && (partner == nullptr || each->row->path == scalar.row->path)) {
        partner = each;
      }
    }
    return partner;
  }

  void compare_scalar(const FlatScalar& scalar, bool on_host) {
    const FlatStruct& own = on_host ? host_ : device_;
    const FlatStruct& other = on_host ? device_ : host_;
    const MemberRow& row = *scalar.row;
    const char* side = on_host ? "host" : "device";
    if (blamed_.contains(&row)) return;
    const std::vector<const FlatScalar*> facing = other.overlapping(scalar);
    if (std::ranges::any_of(facing, [&](auto* each) { return blamed_.contains(each->row); }))
      return;

    if (const FlatScalar* partner = partner_of(scalar, other)) {
      if (!on_host) note_spelling(*partner->row, row);
    } else if (is_padding(row)) {
      note(row, fmt::format("{} on the {} is taken for padding", row.path, side));
    } else if (std::ranges::any_of(own.overlapping(scalar), [&](auto* view) {
                 return partner_of(*view, other) != nullptr;
               })) {
      note(row, fmt::format("{} is a view of a union that only the {} has", row.path, side));
    } else if (facing.empty()) {
      report_unmatched(scalar, on_host);
    } else if (const MemberRow& opposite = *facing.front()->row; is_padding(opposite)) {
      note(row, fmt::format("{} on the {} meets the padding {}", row.path, side, opposite.path));
    } else {
      report_types(on_host ? row : opposite, on_host ? opposite : row);
    }
  }

  /// The other side has no scalar in these bytes. That harms nobody unless the kernel expects a
  /// value there, or the bytes lie past the other side's end.
  void report_unmatched(const FlatScalar& scalar, bool on_host) {
    const FlatStruct& other = on_host ? device_ : host_;
    const MemberRow& row = *scalar.row;
    const char* side = on_host ? "host" : "device";
    const MemberRow* namesake = other.find(row.path);
    const bool fits = scalar.offset < other.size();
    const bool is_spare = scalar.is_fourth_lane || hints_at_padding(row.member->name);
    if (fits && (is_spare || (on_host && !is_opencl_keyword(row.member->name)))) {
      note(row, fmt::format("{}{} on the {} lies in the other side's padding",
                            scalar.offset > row.offset ? "the end of " : "", row.path, side));
    } else if (namesake != nullptr) {
      report_types(on_host ? row : *namesake, on_host ? *namesake : row);
    } else {
      blamed_.insert(&row);
      errors_.push_back(
          {true,
           {row.path},
           fmt::format("{} at offset {} is only on the {}", row.path, row.offset, side),
           fix_for_absence(row, on_host)});
    }
  }

  void note_spelling(const MemberRow& ours, const MemberRow& theirs) {
    if (ours.path == theirs.path && is_enum(ours) != is_enum(theirs)) {
      note(theirs, fmt::format("{} is an enum on the {} and an integer on the other side",
                               ours.path, is_enum(ours) ? "host" : "device"));
    }
    if (ours.path == theirs.path && (type_of(ours) == type_of(theirs) || is_enum(ours))) return;
    if (!noted_.insert(&theirs).second) return;
    const char* relation = ours.layout().size == theirs.layout().size  ? "holds the same bytes as"
                           : ours.layout().size < theirs.layout().size ? "starts with"
                                                                       : "is part of";
    notes_.push_back({false, paths(ours, theirs),
                      fmt::format("the device's {} {} {} the host's {} {}", type_of(theirs),
                                  theirs.path, relation, type_of(ours), ours.path),
                      ""});
  }

  void note(const MemberRow& row, std::string message) {
    if (noted_.insert(&row).second) {
      notes_.push_back({false, {row.path}, std::move(message), ""});
    }
  }

  void compare_sizes() {
    if (host_.size() == device_.size()) return;
    const std::string fix = errors_.empty() ? fix_for_size(host_.size(), device_.size())
                                            : "correct the members first; the size may follow";
    errors_.push_back({true,
                       {},
                       fmt::format("the struct takes {} bytes on the host and {} on the device",
                                   host_.size(), device_.size()),
                       fix});
  }

  /// Keeps `row` and the members inside it out of further findings.
  void blame(const MemberRow& row) {
    const std::size_t inside = member_rows(row.layout()).size();
    for (const MemberRow& each : std::span(&row, 1 + inside)) blamed_.insert(&each);
  }

  static std::vector<std::string> paths(const MemberRow& ours, const MemberRow& theirs) {
    if (ours.path == theirs.path) return {ours.path};
    return {ours.path, theirs.path};
  }

  FlatStruct host_;
  FlatStruct device_;
  Signs signs_;
  std::vector<Difference> errors_;
  std::vector<Difference> notes_;
  std::set<const MemberRow*> blamed_;
  std::set<const MemberRow*> noted_;
  /// Members that are padding, though their names alone leave that in doubt.
  std::set<const MemberRow*> padding_;
  std::ptrdiff_t shift_ = 0;
  std::size_t last_move_ = 0;
};

}  // namespace

std::vector<Difference> find_differences(const Layout& host, const Layout& device, Signs signs) {
  std::set<const Layout*> shared_arrays;
  find_shared_arrays(host, device, shared_arrays);
  return Comparison(host, device, shared_arrays, signs).differences();
}

}  // namespace clabi::detail
