#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "clabi/field/grid.hpp"
#include "support/platform/prefetch.hpp"
#include "vtk/points.hpp"

namespace clabi::detail::filter {

/// A place in a cell. Only Cells looks inside it.
struct Spot {
  std::array<std::size_t, 3> cell{};
  /// The offset runs from 0 to 1 along each axis.
  Point offset{};
};

/// The points whose values mix at a spot, and their weights.
struct Stencil {
  std::array<std::size_t, 8> points;
  std::array<double, 8> weights;
};

/// Calls work(i) for each spot, and request(spot) some spots sooner. Few of a line's cells are in
/// the cache, and fetching one takes as long as the work on several.
template <class Request, class Work>
void for_each_spot(std::span<const Spot> spots, const Request& request, const Work& work) {
  constexpr std::size_t lead = 8;
  for (std::size_t i = 0; i < spots.size() + lead; ++i) {
    if (i < spots.size()) request(spots[i]);
    if (i >= lead) work(i - lead);
  }
}

struct Flow {
  Point velocity{};
  Point vorticity{};
};

/// A grid's cells, numbered as in VTK. Across a plane there is one layer, of no width. The rest of
/// the filter knows the grid through this class alone.
class Cells {
 public:
  explicit Cells(const Grid& grid);

  /// A point outside gets the nearest spot. It is quickest if `near` is in the same cell.
  Spot find(const Point& point, const Spot& near = {}) const {
    Spot spot;
    for (std::size_t a = 0; a < 3; ++a) {
      const double along = dot(axes_[a].direction, point - origin_);
      spot.cell[a] = axes_[a].cell_at(along, near.cell[a]);
      spot.offset[a] = axes_[a].offset_in(spot.cell[a], along);
    }
    return spot;
  }
  /// Finds the spot in the cell of `other` that is nearest to `point`.
  Spot find_in_cell_of(const Spot& other, const Point& point) const;

  std::size_t count() const { return axes_[0].cells() * axes_[1].cells() * axes_[2].cells(); }
  std::size_t id_of(const Spot& spot) const {
    return spot.cell[0] + axes_[0].cells() * (spot.cell[1] + axes_[1].cells() * spot.cell[2]);
  }
  /// Gives the ids of the points of the cell with this id.
  std::array<std::size_t, 8> points_of(std::size_t id) const {
    const std::size_t nx = axes_[0].cells(), ny = axes_[1].cells();
    return corners({{id % nx, id / nx % ny, id / nx / ny}});
  }

  Stencil stencil(const Spot& spot) const {
    const auto [x, y, z] = spot.offset;
    const double a = (1 - y) * (1 - z), b = y * (1 - z), c = (1 - y) * z, d = y * z;
    return {corners(spot),
            {(1 - x) * a, x * a, (1 - x) * b, x * b, (1 - x) * c, x * c, (1 - x) * d, x * d}};
  }
  /// Starts to fetch the values at a cell's points, of which each point has `components`.
  template <class Number>
  void prefetch_corners(const Spot& spot, const Number* values, std::size_t components) const {
    const auto ids = corners(spot);
    for (std::size_t edge = 0; edge < 4; ++edge) {
      prefetch(values + components * ids[2 * edge]);
      prefetch(values + components * ids[2 * edge + 1] + components - 1);
    }
  }
  /// Interpolates vectors that lie at the points, and takes their curl.
  template <class Number>
  Flow flow_at(const Spot& spot, const Number* vectors) const {
    const auto ids = corners(spot);
    const auto [x, y, z] = spot.offset;
    // These hold the vector, and its change, on each of the four edges along x.
    std::array<Point, 4> value;
    std::array<Point, 4> change;
    for (std::size_t edge = 0; edge < 4; ++edge) {
      const Point first = load(vectors + 3 * ids[2 * edge]);
      change[edge] = load(vectors + 3 * ids[2 * edge + 1]) - first;
      value[edge] = first + x * change[edge];
    }
    const Point low = between(value[0], value[1], y);
    const Point high = between(value[2], value[3], y);
    const Point along_x =
        between(between(change[0], change[1], y), between(change[2], change[3], y), z);
    const Point along_y = between(value[1] - value[0], value[3] - value[2], z);
    return {between(low, high, z), cross(gradient(spot, 0), along_x) +
                                       cross(gradient(spot, 1), along_y) +
                                       cross(gradient(spot, 2), high - low)};
  }

  /// Gives the length of a vector, with each axis measured in this cell's width.
  double length_in_cells(const Spot& spot, const Point& vector) const;
  /// Gives what VTK calls the cell length.
  double diagonal(const Spot& spot) const;

  const Box& bounds() const { return bounds_; }
  bool is_volume() const {
    return std::ranges::none_of(axes_, [](const Axis& axis) { return axis.stride == 0; });
  }
  /// Says whether all cells have one shape.
  bool is_uniform() const {
    return axes_[0].is_uniform && axes_[1].is_uniform && axes_[2].is_uniform;
  }
  double narrowest() const { return narrowest_; }
  double widest() const { return widest_; }
  double longest_diagonal() const { return longest_diagonal_; }
  /// Says whether all cells are cubes, or squares, of one size.
  bool are_cubes() const { return widest_ <= 1.0001 * narrowest_; }
  /// Gives 0 for a grid that is not flat.
  double distance_from_plane(const Point& point) const;

 private:
  struct Axis {
    /// The way in which the index rises.
    Point direction{};
    /// From the first point.
    std::vector<double> edges;
    std::vector<double> inverse_widths;
    /// Between the ids of neighbouring points.
    std::size_t stride = 0;
    bool is_uniform = true;
    double last_cell = 0;

    std::size_t cells() const { return inverse_widths.size(); }
    double width(std::size_t cell) const { return edges[cell + 1] - edges[cell]; }
    double offset_in(std::size_t cell, double along) const {
      return std::clamp((along - edges[cell]) * inverse_widths[cell], 0.0, 1.0);
    }
    std::size_t cell_at(double along, std::size_t guess) const {
      if (is_uniform) {
        // A conversion to a signed number is one instruction.
        const double cell = std::min(last_cell, std::max(0.0, along * inverse_widths[0]));
        return static_cast<std::size_t>(static_cast<std::ptrdiff_t>(cell));
      }
      if (along >= edges[guess] && along < edges[guess + 1]) return guess;
      const auto inner = edges.begin() + 1;
      return static_cast<std::size_t>(std::upper_bound(inner, edges.end() - 1, along) - inner);
    }
  };

  /// Gives the ids of a cell's points, with the first axis running fastest.
  std::array<std::size_t, 8> corners(const Spot& spot) const {
    const std::size_t x = axes_[0].stride, y = axes_[1].stride, z = axes_[2].stride;
    const std::size_t p = x * spot.cell[0] + y * spot.cell[1] + z * spot.cell[2];
    return {p, p + x, p + y, p + x + y, p + z, p + x + z, p + y + z, p + x + y + z};
  }
  /// Gives the gradient of one of the offsets, in the world.
  Point gradient(const Spot& spot, std::size_t axis) const {
    return axes_[axis].inverse_widths[spot.cell[axis]] * axes_[axis].direction;
  }

  Point origin_;
  Box bounds_;
  std::array<Axis, 3> axes_;
  double narrowest_ = INFINITY;
  double widest_ = 0;
  double longest_diagonal_ = 0;
};

}  // namespace clabi::detail::filter
