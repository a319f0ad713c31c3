#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace clabi::detail {

/// The grid's axes, from the one that runs fastest.
using AxisSequence = std::array<std::size_t, 3>;

/// A box of an array's values, by their indices along the grid's axes.
struct Region {
  std::size_t size() const { return count[0] * count[1] * count[2]; }

  std::array<std::size_t, 3> first{};
  std::array<std::size_t, 3> count{};
};

/// An array that stays in a file or in the caller's memory, and is read a region at a time.
class RegionReader {
 public:
  virtual ~RegionReader() = default;

  /// Fills `out` with the region's numbers over `unit`, a power of two: by component first, and
  /// then with x running fastest. A missing or masked one is NaN. Returns the largest finite
  /// magnitude that it met, before dividing. Any number of threads may call it at once.
  virtual double read(const Region& region, double unit, std::span<float> out) const = 0;

  /// Reading all of it would be slow, or more than the host can hold.
  virtual bool is_in_file() const = 0;
  /// Regions that are long in this order's first axis are the quickest to read.
  virtual AxisSequence order() const { return {0, 1, 2}; }
  /// All the numbers, if they lie in memory just as `read` would give them.
  virtual std::span<const float> in_place() const { return {}; }
};

}  // namespace clabi::detail
