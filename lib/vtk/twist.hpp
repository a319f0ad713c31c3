#pragma once

#include <vtkPointData.h>

#include <span>

#include "vtk/paths.hpp"

namespace clabi::detail::filter {

/// The arrays that ComputeVorticity asks for, which turn a ribbon with the flow.
class Twist {
 public:
  /// Gives `to` the arrays, with room for `count` points.
  Twist(double rotation_scale, vtkPointData& to, std::size_t count);

  /// Sets the points from `first` on. Threads may call it at once.
  void fill(std::size_t first, const Path& path, std::span<const Flow> flows) const;

 private:
  double rotation_scale_;
  double* vorticity_;
  double* rotation_;
  double* angular_velocity_;
  double* normals_;
};

}  // namespace clabi::detail::filter
