#include "trace/lattice/local_frame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/lattice/own_axes.hpp"
#include "trace/validate.hpp"

namespace clabi::detail {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

struct Widths {
  double least = unbounded;
  double most = 0;
  /// All are the same, but for a double's rounding.
  bool is_even = true;
};

/// From the first point, whichever way the axis runs.
double distance_to(const Grid& grid, std::size_t axis, double index) {
  return std::abs(distance_at(grid, axis, index) - distance_at(grid, axis, 0));
}

/// The mean, on a rectilinear axis.
double spacing_of(const Grid& grid, std::size_t axis) {
  if (grid.coordinates[axis].empty()) return std::abs(grid.spacing[axis]);
  const auto cells = static_cast<double>(grid.shape[axis] - 1);
  return distance_to(grid, axis, cells) / cells;
}

/// Looks at all axes, or at just one.
Widths widths_of(const Grid& grid, std::size_t first = 0, std::size_t end = 3) {
  Widths widths;
  for (std::size_t axis = first; axis < end; ++axis) {
    const std::vector<double>& points = grid.coordinates[axis];
    const std::size_t listed = std::min(grid.shape[axis], std::max<std::size_t>(points.size(), 2));
    for (std::size_t i = 1; i < listed; ++i) {
      const double spacing = spacing_of(grid, axis);
      const double width = points.empty() ? spacing : std::abs(points[i] - points[i - 1]);
      widths = {std::min(widths.least, width), std::max(widths.most, width),
                widths.is_even && std::abs(width - spacing) <= 1e-11 * spacing};
    }
  }
  if (widths.most == 0) {
    throw InputError("the grid is a single point; lines need two or more points along an axis");
  }
  return widths;
}

/// Angles and lengths have nothing in common, so each axis of a curved grid counts its own cells.
/// The result is the unit of length.
double choose_curved_units(const VectorField& field, Point& axis_units) {
  const Grid& grid = field.grid();
  const Coordinates coordinates = field.coordinates();
  const Box box = grid.bounds();
  double least = unbounded;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    axis_units[axis] = 1;
    if (grid.shape[axis] == 1) continue;
    axis_units[axis] = widths_of(grid, axis, axis + 1).least;
    const bool is_angle = is_polar(coordinates) && axis > 0 && axis <= azimuth_axis(coordinates);
    if (coordinates == Coordinates::lonlat && axis == 2 && least < unbounded) continue;
    least = std::min(least, axis_units[axis] * (is_angle ? (box.min[0] + box.max[0]) / 2 : 1));
  }
  return std::ldexp(1.0, std::ilogb(least));
}

Grid grid_of(const UniformGridInfo& info) {
  validate(info);
  Grid grid{.shape = {info.extentMaxX - info.extentMinX + 1, info.extentMaxY - info.extentMinY + 1,
                      info.extentMaxZ - info.extentMinZ + 1},
            .origin = {info.originX, info.originY, info.originZ},
            .spacing = {info.spacingX, info.spacingY, info.spacingZ}};
  grid.origin =
      grid.position({1.0 * info.extentMinX, 1.0 * info.extentMinY, 1.0 * info.extentMinZ});
  return grid;
}

}  // namespace

LocalFrame::LocalFrame(const VectorField& world_field)
    : field(world_field), arrays(FieldAccess::arrays(world_field)) {
  const Grid& world = field.grid();
  const auto samples = field.shape();
  check_sample_counts(samples);
  const Widths widths = widths_of(world);
  const bool is_curved = field.coordinates() != Coordinates::cartesian;
  if (!is_curved) check_aspect(widths.least, widths.most);
  is_rectilinear = is_curved || !widths.is_even;
  length_unit = std::ldexp(1.0, std::ilogb(widths.least));
  axis_units_.fill(length_unit);
  if (is_curved) length_unit = choose_curved_units(field, axis_units_);

  Point first_sample{};
  Point stretch{};
  Point spacing{};
  LocalPoint local{};
  double smallest = unbounded;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    first_sample[axis] = field.centering() == Centering::cells && !is_flat(axis) ? 0.5 : 0;
    spacing[axis] = is_rectilinear  ? axis_units_[axis]
                    : is_flat(axis) ? widths.least
                                    : spacing_of(world, axis);
    local[axis] = static_cast<float>(spacing[axis] / axis_units_[axis]);
    // Makes up for the rounding of the local spacing.
    stretch[axis] = spacing[axis] / local[axis];
    first_point_[axis] = is_rectilinear
                             ? -distance_to(world, axis, first_sample[axis]) / axis_units_[axis]
                             : -first_sample[axis] * local[axis];
    if (!is_flat(axis)) smallest = std::min<double>(smallest, local[axis]);
  }
  const auto last = [&](std::size_t axis) { return static_cast<std::uint32_t>(samples[axis] - 1); };
  grid = with_reciprocals({0, 0, 0, 0, 0, 0, last(0), last(1), last(2), local[0], local[1],
                           local[2], 0, 0, 0, 0, 0, 0, 0});
  unit_length = static_cast<float>(smallest);
  to_world = {with_scaled_columns(directions_of(world), stretch), world.position(first_sample)};
  from_world = inverse({with_scaled_columns(directions_of(world), spacing), to_world.translation});
  axes = axes_for(field.centering());
  if (is_curved) close_globe();
  vectors = std::make_unique<LocalVectors>(field);
}

void LocalFrame::close_globe() {
  const Coordinates coordinates = field.coordinates();
  const std::optional<std::size_t> cells =
      cells_in_turn(field.grid(), field.centering(), coordinates);
  // A staggered grid has no values for a cell after its last.
  const std::size_t azimuth = azimuth_axis(coordinates);
  if (!cells || (FieldAccess::data(field).is_staggered && *cells == axes[azimuth].samples()))
    return;
  turn = {*cells, full_turn(coordinates) / axis_units_[azimuth]};
  if (*cells == axes[azimuth].samples()) axes[azimuth].close_at(turn.length);

  const std::size_t polar = polar_axis(coordinates);
  if (is_flat(polar)) return;
  const bool is_lonlat = coordinates == Coordinates::lonlat;
  const std::array poles{is_lonlat ? -90.0 : 0.0, is_lonlat    ? 90.0
                                                  : polar == 1 ? std::numbers::pi
                                                               : 0.0};
  for (const double pole : poles) {
    const double local = (pole - to_world.translation[polar]) / to_world.linear[polar][polar];
    if (const std::optional<std::size_t> end = axes[polar].reach(local)) has_pole[*end] = true;
  }
}

LocalFrame::LocalFrame(const UniformGridInfo& given, std::span<const float> xyz)
    : field(grid_of(given), xyz), vectors(std::make_unique<LocalVectors>(field)), grid(given) {
  unit_length = static_cast<float>(widths_of(field.grid()).least);
  from_world = inverse({with_scaled_columns(identity_matrix, field.grid().spacing),
                        {grid.originX, grid.originY, grid.originZ}});
  first_point_ = field.grid().origin;
  axes = axes_for(field.centering());
}

std::array<Axis, 3> LocalFrame::axes_for(Centering centering) const {
  const Grid& world = field.grid();
  const Point spacing{grid.spacingX, grid.spacingY, grid.spacingZ};
  std::array<Axis, 3> result;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> points(is_rectilinear ? world.shape[axis] : 0, first_point_[axis]);
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] += distance_to(world, axis, static_cast<double>(i)) / axis_units_[axis];
    result[axis] = is_rectilinear
                       ? Axis(points, centering)
                       : Axis(world.shape[axis], first_point_[axis], spacing[axis], centering);
  }
  return result;
}

Box LocalFrame::to_kernel(const Box& world, const Periods& periods) const {
  Box box{{-unbounded, -unbounded, -unbounded}, {unbounded, unbounded, unbounded}};
  const Box whole = field.grid().bounds();
  if (is_polar(field.coordinates())) {
    refuse_cutting_bounds(world, field.bounds());
    return box;
  }
  for (std::size_t w = 0; w < 3; ++w) {
    const Point& row = to_world.linear[w];
    const auto size = [](double entry) { return std::abs(entry); };
    const auto axis =
        static_cast<std::size_t>(std::ranges::max_element(row, {}, size) - row.begin());
    const bool holds_grid = world.min[w] <= whole.min[w] && world.max[w] >= whole.max[w];
    const bool is_oblique =
        size(row[(axis + 1) % 3]) + size(row[(axis + 2) % 3]) > 1e-9 * size(row[axis]);
    if (holds_grid && (periods[axis].cells == 0 || is_oblique)) continue;
    if (is_oblique) {
      const char name = "xyz"[w];
      throw InputError(failure("invalid_option",
                               "{} cuts the grid in {}, which none of the grid's own axes follows; "
                               "leave that side of the bounds open, or limit the lines by length",
                               Option{"bounds"}, name));
    }
    const auto along = [&](double coordinate) {
      const double local = (coordinate - to_world.translation[w]) / row[axis];
      return is_rectilinear ? axes[axis].index_at(local, periods[axis]) : local;
    };
    box.min[axis] = std::min(along(world.min[w]), along(world.max[w]));
    box.max[axis] = std::max(along(world.min[w]), along(world.max[w]));
  }
  return box;
}

bool LocalFrame::is_isotropic() const {
  const LocalPoint spacing{grid.spacingX, grid.spacingY, grid.spacingZ};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!is_flat(axis) && spacing[axis] != unit_length) return false;
  }
  return !is_rectilinear;
}

}  // namespace clabi::detail
