#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace clabi {

namespace detail {

/// One to three sizes. They keep their sign, so that a negative one can be reported as such.
struct Extents {
  Extents() = default;
  template <std::integral... Size>
  explicit Extents(Size... each)
      : sizes{static_cast<std::int64_t>(each)...}, dimensions(sizeof...(Size)) {
    static_assert(sizeof...(Size) <= 3, "clabi: a range has one, two or three dimensions");
  }

  std::array<std::int64_t, 3> sizes{};
  std::size_t dimensions = 0;
};

struct Access;

}  // namespace detail

/// The work-items of a launch: `Range{n}` or `Range{width, height}.in_groups_of(16, 16)`.
class Range {
 public:
  template <std::integral... Size>
  explicit Range(std::integral auto first, Size... rest) : items_(first, rest...) {}

  /// Sets the group size. By default it is the kernel's `reqd_work_group_size`, or the driver's
  /// choice. If it does not divide the range, the last groups are smaller, and a kernel that relies
  /// on full groups is refused.
  template <std::integral... Size>
  Range in_groups_of(std::integral auto first, Size... rest) const {
    Range grouped = *this;
    grouped.group_ = detail::Extents(first, rest...);
    grouped.may_shrink_ = false;
    return grouped;
  }

  /// Like in_groups_of(), but halves a group until it fits the limits of the device and the kernel.
  template <std::integral... Size>
  Range in_groups_of_at_most(std::integral auto first, Size... rest) const {
    Range grouped = in_groups_of(first, rest...);
    grouped.may_shrink_ = true;
    return grouped;
  }

 private:
  friend struct detail::Access;
  detail::Extents items_;
  detail::Extents group_;
  bool may_shrink_ = false;
};

}  // namespace clabi
