#pragma once

// The points of a mesh that a reader has loaded.

#include <cstddef>
#include <span>

#include "clabi/field/mesh.hpp"
#include "field/coordinates.hpp"
#include "support/host_array.hpp"

namespace clabi::detail {

/// Three numbers a point, kept as floats for as long as that loses nothing.
class OwnedPoints {
 public:
  /// No memory is taken until the first number comes, by when the reader has checked the count.
  explicit OwnedPoints(std::size_t count = 0) : count_(count) {}

  /// Stores a run of x y z x y z, as a NumberSink takes it.
  void put(std::size_t first, std::span<const double> numbers);
  NumberSink sink();
  /// Hands over all the numbers again.
  void read(const NumberSink& sink) const;
  /// Valid until the next `put`.
  PointsView view() const;

 private:
  std::size_t count_;
  HostArray<float> floats_;
  HostArray<double> doubles_;
};

/// A curvilinear block that owns its points. Its index i is the arrays' index i, of up to three.
/// All arrays have as many indices, and one with a single point along an index is repeated along
/// it. The nth coordinate among them lies along axes[n], and an axis that has none is 0.
MeshBlock curvilinear_block(std::span<const CoordinateArray> arrays,
                            const AxisSequence& axes = {0, 1, 2});
Mesh curvilinear_mesh(std::span<const CoordinateArray> arrays,
                      const AxisSequence& axes = {0, 1, 2});

}  // namespace clabi::detail
