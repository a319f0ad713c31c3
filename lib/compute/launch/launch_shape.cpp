#include "compute/launch/launch_shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// Past this many work-items in a dimension, some drivers hand out wrong ids.
constexpr std::size_t most_items = INT32_MAX;
constexpr Sizes most_sizes{most_items, most_items, most_items};

Sizes checked_sizes(const Extents& extents, const char* what, std::int64_t least, const Sizes& most,
                    const std::string& kernel) {
  Sizes sizes{1, 1, 1};
  for (std::size_t axis = 0; axis < extents.dimensions; ++axis) {
    const std::int64_t size = extents.sizes[axis];
    if (size < least || static_cast<std::size_t>(size) > most[axis]) {
      throw InputError(failure(
          "bad_range", "kernel {}: dimension {} of the {} is {}; it must be from {} to {}{}",
          kernel, axis, what, size, least, most[axis],
          size < 0 ? ". Look for an unset value or a reversed subtraction" : ""));
    }
    sizes[axis] = static_cast<std::size_t>(size);
  }
  return sizes;
}

Sizes halved_to_fit(Sizes group, const GroupLimits& limits) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    while (group[axis] > limits.extent[axis]) group[axis] /= 2;
  }
  while (group[0] * group[1] * group[2] > limits.items) *std::ranges::max_element(group) /= 2;
  return group;
}

std::string spelled(const Sizes& sizes, std::size_t dimensions) {
  return fmt::to_string(fmt::join(sizes.begin(), sizes.begin() + dimensions, " x "));
}

}  // namespace

bool LaunchShape::is_ragged() const {
  return group[0] != 0 &&
         (items[0] % group[0] != 0 || items[1] % group[1] != 0 || items[2] % group[2] != 0);
}

LaunchShape checked_shape(const Range& range, const GroupLimits& limits,
                          const std::string& kernel) {
  const Extents& items = Access::items(range);
  const Extents& group = Access::group(range);
  LaunchShape shape{items.dimensions, checked_sizes(items, "range", 0, most_sizes, kernel),
                    limits.required};
  if (shape.items[2] > 0 && shape.items[0] * shape.items[1] > PTRDIFF_MAX / shape.items[2]) {
    throw InputError(failure("bad_range",
                             "kernel {}: the range {} overflows; the limit is {} work-items",
                             kernel, spelled(shape.items, 3), PTRDIFF_MAX));
  }
  if (group.dimensions == 0) {
    for (std::size_t axis = shape.dimensions; axis < 3; ++axis) {
      if (shape.group[axis] > 1) shape.dimensions = axis + 1;
    }
    return shape;
  }
  if (group.dimensions != items.dimensions) {
    throw InputError(failure("bad_range",
                             "kernel {}: the range has {} dimensions and its groups have {}",
                             kernel, items.dimensions, group.dimensions));
  }
  shape.group = Access::may_shrink(range)
                    ? halved_to_fit(checked_sizes(group, "group", 1, most_sizes, kernel), limits)
                    : checked_sizes(group, "group", 1, limits.extent, kernel);
  if (limits.required[0] != 0 && shape.group != limits.required) {
    throw InputError(failure("bad_range",
                             "kernel {}: the groups are {}, but its reqd_work_group_size is {}",
                             kernel, spelled(shape.group, 3), spelled(limits.required, 3)));
  }
  if (const std::size_t size = shape.group[0] * shape.group[1] * shape.group[2];
      size > limits.items) {
    throw InputError(failure("bad_range",
                             "kernel {}: a group of {} has {} work-items; on this device the limit "
                             "is {}. Use in_groups_of_at_most if the kernel can do with less",
                             kernel, spelled(shape.group, shape.dimensions), size, limits.items));
  }
  return shape;
}

std::vector<Piece> pieces_of(const LaunchShape& shape) {
  std::vector<Piece> pieces;
  for (unsigned edges = 0; edges < 8; ++edges) {
    Piece piece{{}, shape};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::size_t rest = shape.items[axis] % shape.group[axis];
      piece.shape.items[axis] -= rest;
      if ((edges >> axis & 1U) == 0) continue;
      piece.offset[axis] = piece.shape.items[axis];
      piece.shape.items[axis] = piece.shape.group[axis] = rest;
    }
    if (piece.shape.count() > 0) pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace clabi::detail
