#include "vtk/cells.hpp"

#include "field/matrix.hpp"

namespace clabi::detail::filter {

Cells::Cells(const Grid& grid) : origin_(grid.position({})), bounds_(grid.bounds()) {
  const Matrix to_axes = inverse({grid.direction}).linear;
  std::size_t stride = 1;
  for (std::size_t a = 0; a < 3; stride *= grid.shape[a++]) {
    Axis& axis = axes_[a];
    axis.direction = to_axes[a];
    axis.edges = {0};
    if (grid.shape[a] == 1) {
      axis.edges.push_back(0);
      axis.inverse_widths = {0};
      continue;
    }
    const std::vector<double>& listed = grid.coordinates[a];
    const auto distance_to = [&](std::size_t i) {
      return listed.empty() ? static_cast<double>(i) * grid.spacing[a] : listed[i] - listed[0];
    };
    if (distance_to(1) < 0) axis.direction = -1 * axis.direction;
    axis.stride = stride;
    axis.is_uniform = listed.empty();
    axis.last_cell = static_cast<double>(grid.shape[a] - 2);
    double widest = 0;
    for (std::size_t cell = 0; cell + 1 < grid.shape[a]; ++cell) {
      axis.edges.push_back(std::abs(distance_to(cell + 1)));
      axis.inverse_widths.push_back(1 / axis.width(cell));
      narrowest_ = std::min(narrowest_, axis.width(cell));
      widest = std::max(widest, axis.width(cell));
    }
    widest_ = std::max(widest_, widest);
    longest_diagonal_ = std::hypot(longest_diagonal_, widest);
  }
}

Spot Cells::find_in_cell_of(const Spot& other, const Point& point) const {
  Spot spot = other;
  for (std::size_t a = 0; a < 3; ++a)
    spot.offset[a] = axes_[a].offset_in(spot.cell[a], dot(axes_[a].direction, point - origin_));
  return spot;
}

double Cells::length_in_cells(const Spot& spot, const Point& vector) const {
  return norm({dot(gradient(spot, 0), vector), dot(gradient(spot, 1), vector),
               dot(gradient(spot, 2), vector)});
}

double Cells::diagonal(const Spot& spot) const {
  return norm(
      {axes_[0].width(spot.cell[0]), axes_[1].width(spot.cell[1]), axes_[2].width(spot.cell[2])});
}

double Cells::distance_from_plane(const Point& point) const {
  double distance = 0;
  for (const Axis& axis : axes_) {
    if (axis.stride == 0) distance = std::hypot(distance, dot(axis.direction, point - origin_));
  }
  return distance;
}

}  // namespace clabi::detail::filter
