#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "clabi/trace/parameters.hpp"
#include "trace/lattice/axis.hpp"
#include "trace/lattice/local_vectors.hpp"

namespace clabi::detail {

struct FieldArray;

/// A field as the kernel sees it, and the ways between that view and the world.
class LocalFrame {
 public:
  /// Origin 0, indices from 0, axes ascending and unrotated, lengths scaled by a power of two.
  explicit LocalFrame(const VectorField& world_field);
  /// The caller's own frame, as it is.
  LocalFrame(const UniformGridInfo& given, std::span<const float> xyz);

  /// Where an array with this centering has its values.
  std::array<Axis, 3> axes_for(Centering centering) const;
  /// In the coordinates of `grid`. Throws InputError if the grid is turned so that the box has no
  /// counterpart.
  Box to_kernel(const Box& world, const Periods& periods) const;
  bool is_flat(std::size_t axis) const { return field.grid().shape[axis] == 1; }
  bool is_isotropic() const;

  VectorField field;
  std::unique_ptr<LocalVectors> vectors;
  std::vector<std::shared_ptr<const FieldArray>> arrays;
  /// A rectilinear grid has spacing 1 here, and its lengths in `axes`.
  UniformGridInfo grid{};
  bool is_rectilinear = false;
  std::array<Axis, 3> axes;
  /// The smallest spacing along an axis that lines can move on.
  float unit_length = 1;
  Transform to_world;
  /// To point indices, or on a rectilinear grid to local positions.
  Transform from_world;
  /// The world's length for one local unit.
  double length_unit = 1;
  /// The azimuth wraps with this period, if it goes all the way round.
  Period turn;
  /// Says which ends of the polar axis lines pass through.
  std::array<bool, 2> has_pole{};
  /// For each axis, once find_periods has looked.
  mutable std::array<std::optional<bool>, 3> last_layer_repeats{};

 private:
  /// Finds a curved grid's turn and poles, and makes its axes reach them.
  void close_globe();

  /// The local frame's 1 along each axis, in the grid's own coordinates.
  Point axis_units_{1, 1, 1};
  /// The local position of the grid's first point.
  Point first_point_{};
};

}  // namespace clabi::detail
