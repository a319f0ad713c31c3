#pragma once

#include <vtkStreamTracer.h>

#include <cstdint>

#include "clabi/trace/options.hpp"
#include "vtk/input.hpp"

namespace clabi::detail::filter {

/// A filter's settings, and a trace that can give the lines that they ask for.
///
/// VTK measures a step in the world, and the kernel in cells. The two agree for fixed steps among
/// cubes. Any other line is traced from face to face, and its points are then spaced anew.
struct Steps {
  /// Throws for a setting that cannot be followed.
  Steps(vtkStreamTracer& settings, const Input& input);

  /// Raises the limit on the kernel's steps.
  void allow_more();

  /// Says whether `first`, `least` and `most` count diagonals of a cell, and not world lengths.
  bool in_cell_lengths;
  double first;
  double least;
  double most;
  /// The limit on steps in each direction.
  std::uint32_t count;
  bool is_respaced;
  bool traces_velocities = false;
  TraceOptions options;
};

}  // namespace clabi::detail::filter
