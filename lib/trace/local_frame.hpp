#pragma once

#include "clabi/field/vector_field.hpp"
#include "clabi/trace/parameters.hpp"
#include "trace/device_structs.hpp"

namespace clabi::detail {

/// A field as the kernel sees it, and the ways between that view and the world.
struct LocalFrame {
  /// Origin 0, indices from 0, axes ascending and unrotated, lengths scaled by a power of two.
  explicit LocalFrame(const VectorField& world_field);
  /// The caller's own frame, as it is.
  LocalFrame(const UniformGridInfo& given, std::span<const float> xyz);

  /// A seed's place. Seeds off a plane grid are moved onto it.
  Place place_of(const Point& world) const;
  /// Throws InputError if the grid is turned so that the box has no counterpart.
  Box to_local(const Box& world) const;
  bool is_flat(std::size_t axis) const { return field.grid().shape[axis] == 1; }
  bool is_isotropic() const;
  /// Of the grid, in world units.
  double diagonal() const;

  /// Its components lie along the local axes.
  VectorField field;
  UniformGridInfo grid{};
  FieldInfo info{};
  Transform to_world;
  Transform world_to_index;
  /// The world's length and speed for one local unit.
  double length_unit = 1;
  double speed_unit = 1;
};

}  // namespace clabi::detail
