#pragma once

// From the axes of a file's polar grid to clabi's, which have one order and are in radians.

#include <optional>

#include "clabi/io/read.hpp"
#include "io/coordinates/component_names.hpp"

namespace clabi::detail {

struct PolarAxes {
  Coordinates system = Coordinates::spherical;
  Grid grid{};
  /// Gives the polar axis that each of the source's axes or indices is.
  AxisSequence places{0, 1, 2};
  /// The file calls the azimuth theta, and the other angle phi.
  bool is_swapped = false;
  /// The source's own angle grows northward, where the colatitude grows southward.
  bool has_latitude = false;
  /// That angle is called a latitude, so a component called theta need not follow it.
  bool names_latitude = false;
};

/// Gives the system that the options name, or else the one that the file declares.
std::optional<Coordinates> asked_system(const FieldSource& source, const ReadOptions& options);

/// Reads a source's grid as a polar one, and warns of each guess. Its axes must have polar names,
/// unless there is an asked_system. Throws InputError if the options contradict the names.
PolarAxes polar_axes_of(FieldSource& source, const ComponentMarks& marks,
                        const ReadOptions& options);

/// Says whether angles from `least` to `greatest` are too large to be radians.
bool exceeds_radians(double least, double greatest);

}  // namespace clabi::detail
