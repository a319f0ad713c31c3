#pragma once

#include "trace/kernels/device_structs.hpp"
#include "trace/lattice/host_values.hpp"

namespace clabi::detail {

int3 to_int3(const Shape& shape);

/// The cells along one axis of an array, as a kernel walks them.
struct CellRun {
  bool operator==(const CellRun&) const = default;

  std::size_t cells = 0;
  /// The sample that is the first one again.
  std::size_t wraps_at = 1;
};

using CellRuns = std::array<CellRun, 3>;

/// How an array is cut into blocks, and how many of them a device holds.
struct BlockLayout {
  /// Takes at most `bytes`, for the pool and the tables. Throws InputError if those are too few.
  BlockLayout(const CellRuns& cell_runs, const HostValues& values, std::size_t bytes);

  std::size_t block_count() const { return counts[0] * counts[1] * counts[2]; }
  std::size_t block_size() const { return points[0] * points[1] * points[2]; }
  std::size_t block_floats() const { return block_size() * stored_width; }
  /// Its last points may lie one past `wraps_at`.
  Region region_of(std::size_t block) const;
  Blocks for_kernels() const;

  CellRuns runs;
  std::size_t stored_width;
  /// Blocks are numbered in the order in which their source has its values.
  AxisSequence order;
  Shape shifts{};
  /// Blocks along each axis, and the points of one.
  Shape counts{};
  Shape points{};
  std::size_t slots = 0;

 private:
  void derive();
  /// Doubles the blocks along one axis. False if there is just one block.
  bool grow();
};

}  // namespace clabi::detail
