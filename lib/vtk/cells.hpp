#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "clabi/field/grid.hpp"
#include "vtk/points.hpp"

namespace clabi::detail::filter {

/// A place in a cell.
struct Spot {
  std::array<std::size_t, 3> cell{};
  /// From 0 to 1 along each axis.
  Point offset{};

  /// Of the corners, with the first axis running fastest.
  std::array<double, 8> weights() const {
    const auto [x, y, z] = offset;
    const double a = (1 - y) * (1 - z), b = y * (1 - z), c = (1 - y) * z, d = y * z;
    return {(1 - x) * a, x * a, (1 - x) * b, x * b, (1 - x) * c, x * c, (1 - x) * d, x * d};
  }
};

/// A grid's cells, numbered as in VTK. Across a plane there is one layer, of no width.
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
  /// The spot in the cell of `other` that is nearest to `point`.
  Spot find_in_cell_of(const Spot& other, const Point& point) const;

  std::array<std::size_t, 3> shape() const;
  std::size_t id_of(const Spot& spot) const {
    return spot.cell[0] + axes_[0].cells() * (spot.cell[1] + axes_[1].cells() * spot.cell[2]);
  }
  /// The ids of the cell's points, in the order of Spot::weights.
  std::array<std::size_t, 8> corners(const Spot& spot) const {
    const std::size_t x = axes_[0].stride, y = axes_[1].stride, z = axes_[2].stride;
    const std::size_t p = x * spot.cell[0] + y * spot.cell[1] + z * spot.cell[2];
    return {p, p + x, p + y, p + x + y, p + z, p + x + z, p + y + z, p + x + y + z};
  }

  /// The gradient of one of the offsets, in the world.
  Point gradient(const Spot& spot, std::size_t axis) const {
    return axes_[axis].inverse_widths[spot.cell[axis]] * axes_[axis].direction;
  }
  /// The length of a vector, with each axis measured in this cell's width.
  double length_in_cells(const Spot& spot, const Point& vector) const;
  /// VTK's "cell length".
  double diagonal(const Spot& spot) const;

  double narrowest() const { return narrowest_; }
  double widest() const { return widest_; }
  double longest_diagonal() const { return longest_diagonal_; }
  /// Or squares, and all of one size.
  bool are_cubes() const { return widest_ <= 1.0001 * narrowest_; }
  /// 0 for a grid that is not flat.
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

    std::size_t cells() const { return inverse_widths.size(); }
    double width(std::size_t cell) const { return edges[cell + 1] - edges[cell]; }
    double offset_in(std::size_t cell, double along) const {
      return std::clamp((along - edges[cell]) * inverse_widths[cell], 0.0, 1.0);
    }
    std::size_t cell_at(double along, std::size_t guess) const {
      if (is_uniform) {
        const auto last = static_cast<double>(cells() - 1);
        return static_cast<std::size_t>(std::min(last, std::max(0.0, along * inverse_widths[0])));
      }
      if (along >= edges[guess] && along < edges[guess + 1]) return guess;
      const auto inner = edges.begin() + 1;
      return static_cast<std::size_t>(std::upper_bound(inner, edges.end() - 1, along) - inner);
    }
  };

  Point origin_;
  std::array<Axis, 3> axes_;
  double narrowest_ = INFINITY;
  double widest_ = 0;
  double longest_diagonal_ = 0;
};

}  // namespace clabi::detail::filter
