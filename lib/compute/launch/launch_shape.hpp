#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "clabi/compute/range.hpp"

namespace clabi::detail {

using Sizes = std::array<std::size_t, 3>;

/// The work-group sizes that one kernel allows on one device.
struct GroupLimits {
  Sizes extent{};
  std::size_t items = 0;
  /// Zeros if the kernel has no reqd_work_group_size.
  Sizes required{};
};

/// A range that is known to be launchable. Unused dimensions are 1.
struct LaunchShape {
  std::size_t dimensions = 1;
  Sizes items{1, 1, 1};
  /// Zeros if the driver is to choose.
  Sizes group{};

  std::size_t count() const { return items[0] * items[1] * items[2]; }
  /// Whether the groups do not divide the range.
  bool is_ragged() const;
};

/// Throws InputError with the dimension, the value and the limit.
LaunchShape checked_shape(const Range& range, const GroupLimits& limits, const std::string& kernel);

struct Piece {
  Sizes offset;
  LaunchShape shape;
};

/// Splits a ragged range into launches that OpenCL 1.2 accepts: one of the full groups, and others
/// of the smaller groups along each edge.
std::vector<Piece> pieces_of(const LaunchShape& shape);

}  // namespace clabi::detail
