// Chooses the Space for each geometry.

#include <algorithm>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/planes.hpp"
#include "field/seeds/field_seeds.hpp"
#include "support/message.hpp"
#include "trace/evenly/space.hpp"
#include "trace/lattice/lattice.hpp"
#include "trace/lattice/periods.hpp"

namespace clabi::detail::evenly {
namespace {

/// Gives the grid's axis that a plane's normal runs along, if any.
std::optional<std::size_t> axis_across(const Grid& grid, const Plane& plane) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Point along{grid.direction[0][axis], grid.direction[1][axis], grid.direction[2][axis]};
    if (point_arithmetic::norm(point_arithmetic::cross(along, plane.normal)) < 1e-9) return axis;
  }
  return std::nullopt;
}

/// Measures in the grid's own cells. A slice across the axis `flat` is a plane grid.
Space space_of_grid(const LocalFrame& frame, std::optional<std::size_t> flat, double spacing,
                    const TraceOptions& options) {
  const Periods periods = find_periods(frame, options.periodic);
  Grid grid = frame.field.grid();
  Point cells{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cells[axis] = static_cast<double>(periods[axis].cells);
    std::vector<double>& points = grid.coordinates[axis];
    if (periods[axis].cells == 0 || points.empty() || !frame.is_rectilinear) continue;
    // The cell that leads back to the first point must be as wide as the tracer takes it to be.
    const double length = std::copysign(periods[axis].length, points[1] - points[0]);
    points.resize(periods[axis].cells + 1);
    points.back() = points.front() + length * frame.length_unit;
  }
  if (flat) {
    grid.origin = onto_plane(*frame.field.plane(), grid.origin);
    grid.shape[*flat] = 1;
    grid.coordinates[*flat].clear();
    cells[*flat] = 0;
  }
  return {std::move(grid), spacing, options.bounds, cells};
}

/// Measures in a uniform grid that covers the patches, and whose cells are as large as their mean.
Space space_of_patches(const VectorField& field, double spacing, const std::optional<Box>& bounds) {
  const std::optional<Plane> plane = plane_of(field);
  auto patches = std::make_shared<const Patches>(field, plane);
  if (patches->size() == 0) {
    throw InputError(failure("invalid_slice", "the plane of {} only touches the field's cells",
                             Option{"slice"}));
  }
  double width = patches->mean_cell_width();
  // A map that goes round has whole cells in a turn.
  const bool goes_round = field.coordinates() == Coordinates::lonlat &&
                          field.bounds().max[0] - field.bounds().min[0] > 360 - width;
  const double turn = goes_round ? std::ceil(360 / width) : 0;
  if (goes_round) width = 360 / turn;
  Grid grid{.spacing = {width, width, width}};
  if (plane) grid.direction = axes_of(*plane);
  const Box box = patches->bounds(grid.direction);
  grid.origin = Transform{grid.direction}(box.min);
  if (plane) grid.origin = onto_plane(*plane, grid.origin);
  for (std::size_t axis = 0; axis < (plane ? 2U : 3U); ++axis)
    grid.shape[axis] =
        1 + static_cast<std::size_t>(std::ceil((box.max[axis] - box.min[axis]) / width));
  if (field.mesh() == nullptr) return {std::move(grid), spacing, bounds, {}};
  if (bounds) patches = std::make_shared<const Patches>(field, plane, bounds);
  return {std::move(grid), spacing, bounds, {turn, 0, 0}, std::move(patches)};
}

}  // namespace

Space space_of(const Geometry& geometry, double spacing, const TraceOptions& options) {
  const VectorField& field = geometry.field();
  if (const auto* lattice = dynamic_cast<const Lattice*>(&geometry)) {
    if (fills_its_grid(field)) return space_of_grid(lattice->frame(), {}, spacing, options);
    if (const std::optional<std::size_t> flat = axis_across(field.grid(), *field.plane()))
      return space_of_grid(lattice->frame(), flat, spacing, options);
    if (options.periodic != TraceOptions{}.periodic) {
      throw InputError(failure("invalid_option",
                               "{} cannot fill a slanting {} of a periodic grid, since the plane "
                               "does not repeat; leave out {}, or slice across an axis",
                               Option{"evenly_spaced"}, Option{"slice"}, Option{"periodic"}));
    }
  }
  return space_of_patches(field, spacing, options.bounds);
}

}  // namespace clabi::detail::evenly
