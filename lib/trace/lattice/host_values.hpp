#pragma once

#include <functional>
#include <span>

#include "clabi/compute/buffer.hpp"
#include "field/region_reader.hpp"

namespace clabi::detail {

using Shape = std::array<std::size_t, 3>;

/// Floats on a grid, with x running fastest, and the form in which a device is to have them.
struct HostValues {
  std::size_t size() const { return shape[0] * shape[1] * shape[2]; }
  std::size_t stored_bytes() const { return size() * stored_width * sizeof(float); }

  /// Puts a region into `to`, in the device's form. Its rows and layers there are those of `room`.
  void copy(const Region& region, float* to, const Shape& room) const;

  Shape shape{};
  std::size_t components = 1;
  /// All of them, if they lie in memory. Otherwise `read` has them.
  std::span<const float> in_place{};
  std::function<void(const Region&, std::span<float>)> read{};
  /// A short cut for values that are on a device already. It says whether it filled the buffer.
  std::function<bool(const Device&, const Buffer<float>&)> store{};
  bool is_in_file = false;
  AxisSequence order{0, 1, 2};
  /// On the device each value takes this many floats, and is multiplied by `scale`.
  std::size_t stored_width = 1;
  float scale = 1;
};

/// Cuts a region into boxes of whole rows, each of about `values` values. A box has several layers,
/// since a source may run along z.
class Pieces {
 public:
  Pieces(const Region& whole, std::size_t values);

  std::size_t size() const;
  Region operator[](std::size_t index) const;

 private:
  Region whole_;
  std::size_t rows_;
  std::size_t layers_;
};

/// Few enough to stay in a processor's cache.
inline constexpr std::size_t cached_values = std::size_t{1} << 15U;

/// Calls `work` for the region's pieces, on several threads.
void for_each_piece(const Region& whole, const std::function<void(const Region&)>& work);

/// Room for `count` floats, which is this thread's until its next call.
std::span<float> scratch_floats(std::size_t count);

}  // namespace clabi::detail
