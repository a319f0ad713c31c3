#include "clabi/field/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {

Point Grid::position(const Point& index) const {
  Point along{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    along[axis] = detail::distance_at(*this, axis, index[axis]);
  return Transform{direction, origin}(along);
}

Box Grid::bounds() const {
  const Point first = position({});
  Box box{first, first};
  for (unsigned corner = 1; corner < 8; ++corner) {
    Point index{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1U) != 0) index[axis] = static_cast<double>(shape[axis]) - 1;
    }
    const Point p = position(index);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min(box.min[axis], p[axis]);
      box.max[axis] = std::max(box.max[axis], p[axis]);
    }
  }
  return box;
}

namespace detail {
namespace {

void check_direction(const Matrix& m) {
  for (std::size_t a = 0; a < 3; ++a) {
    for (std::size_t b = a; b < 3; ++b) {
      const double dot = m[0][a] * m[0][b] + m[1][a] * m[1][b] + m[2][a] * m[2][b];
      // Loose enough for a matrix that was printed with four digits.
      if (!(std::abs(dot - (a == b ? 1 : 0)) < 1e-3)) {
        throw InputError(failure(
            "invalid_grid",
            "the grid's direction matrix shears or scales; its columns must be unit vectors at "
            "right angles, so resample the field onto such a grid"));
      }
    }
  }
}

/// An option is to blame for a value that it gave, and otherwise the grid is.
[[noreturn]] void refuse_placement(const char* member, bool is_option, const Message& fault) {
  const Message subject =
      is_option ? phrase("{}", Option{member}) : phrase("the grid's {}", member);
  throw InputError(failure(std::string("invalid_") + member, "{} {}", subject, fault));
}

}  // namespace

void check_origin(const Grid& grid, bool is_option) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (std::isfinite(grid.origin[axis])) continue;
    refuse_placement(
        "origin", is_option,
        phrase("is {} in {}; it must be a finite number", grid.origin[axis], "xyz"[axis]));
  }
}

void check_spacing(const Grid& grid, bool is_option) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double spacing = grid.spacing[axis];
    const double extent = spacing * static_cast<double>(grid.shape[axis]);
    if (grid.shape[axis] <= 1 || !grid.coordinates[axis].empty()) continue;
    if (std::isnormal(spacing) && std::isfinite(extent)) continue;
    refuse_placement("spacing", is_option,
                     phrase("is {} in {}; it must be finite and not 0", spacing, "xyz"[axis]));
  }
}

std::array<std::size_t, 3> sample_shape(const Grid& grid, Centering centering) {
  constexpr double most_points = 0x1p48;
  check_origin(grid, false);
  check_spacing(grid, false);
  std::array<std::size_t, 3> shape = grid.shape;
  double points = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shape[axis] == 0) {
      throw InputError(
          failure("invalid_grid", "the grid has no points along {}; a plane has 1", "xyz"[axis]));
    }
    if (!grid.coordinates[axis].empty())
      check_coordinates(grid.coordinates[axis], axis, shape[axis]);
    points *= static_cast<double>(shape[axis]);
    if (centering == Centering::cells && shape[axis] > 1) --shape[axis];
  }
  if (points > most_points) {
    throw InputError(failure("invalid_grid",
                             "a grid of {} points fits no memory; check its dimensions",
                             fmt::to_string(fmt::join(grid.shape, " x "))));
  }
  check_direction(grid.direction);
  return shape;
}

std::size_t sample_count(const Grid& grid, Centering centering) {
  const auto [nx, ny, nz] = sample_shape(grid, centering);
  return nx * ny * nz;
}

}  // namespace detail
}  // namespace clabi
