#pragma once

// One side of find_differences(), indexed by name and by offset.

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "layout/member_rows.hpp"

namespace clabi::detail {

/// One scalar of a flattened struct.
struct FlatScalar {
  std::size_t offset = 0;
  /// The scalar itself, or the vector that it is a lane of.
  const Layout* type = nullptr;
  const MemberRow* row = nullptr;
  bool is_fourth_lane = false;
};

class FlatStruct {
 public:
  /// `layout` must outlive this. Of the arrays in `sampled`, only the first element is listed.
  /// Throws InputError if there are too many scalars to list.
  FlatStruct(const Layout& layout, std::set<const Layout*> sampled);
  FlatStruct(const FlatStruct&) = delete;
  FlatStruct& operator=(const FlatStruct&) = delete;

  std::size_t size() const { return size_; }
  const std::vector<MemberRow>& rows() const { return rows_; }
  /// By ascending offset.
  const std::vector<FlatScalar>& scalars() const { return scalars_; }

  const MemberRow* find(const std::string& path) const;
  /// The only member at any depth with this name, whatever its case and underscores, or null.
  const MemberRow* find_alike(std::string_view name) const;
  /// The scalars that share a byte with `scalar`, which may be another struct's.
  std::vector<const FlatScalar*> overlapping(const FlatScalar& scalar) const;

 private:
  void flatten(const Layout& layout, std::size_t offset, const MemberRow* row);

  std::size_t size_;
  std::set<const Layout*> sampled_;
  std::vector<MemberRow> rows_;
  std::vector<FlatScalar> scalars_;
  std::map<std::string, const MemberRow*> by_path_;
  std::map<const Member*, const MemberRow*> by_member_;
  std::multimap<std::string, const MemberRow*> by_loose_name_;
};

/// Whether a name says that its member only fills a gap: "pad0" and "m_padding" do, and
/// "pad_width" does not.
bool names_padding(std::string_view name);

/// Whether a name holds a word for padding anywhere, as "pad_width" does too.
bool hints_at_padding(std::string_view name);

}  // namespace clabi::detail
