#include "field/series/ftle_sink.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

using namespace point_arithmetic;

constexpr std::size_t points_for_a_thread = 1U << 15U;

std::size_t point_count_of(const Grid& grid) {
  return grid.shape[0] * grid.shape[1] * grid.shape[2];
}

/// Gives the greatest singular value, squared, of the matrix that has these columns.
double greatest_stretch_squared(const Matrix& f) {
  const double a = dot(f[0], f[0]);
  const double b = dot(f[1], f[1]);
  const double c = dot(f[2], f[2]);
  const double ab = dot(f[0], f[1]);
  const double ac = dot(f[0], f[2]);
  const double bc = dot(f[1], f[2]);
  if (c == 0) return (a + b) / 2 + std::sqrt((a - b) * (a - b) / 4 + ab * ab);
  // The roots of the characteristic cubic are three cosines about the mean.
  const double mean = (a + b + c) / 3;
  const Matrix rest{{{a - mean, ab, ac}, {ab, b - mean, bc}, {ac, bc, c - mean}}};
  const double radius =
      std::sqrt((dot(rest[0], rest[0]) + dot(rest[1], rest[1]) + dot(rest[2], rest[2])) / 6);
  if (radius == 0) return mean;
  const double cosine = dot(rest[0], cross(rest[1], rest[2])) / (2 * radius * radius * radius);
  return mean + 2 * radius * std::cos(std::acos(std::clamp(cosine, -1.0, 1.0)) / 3);
}

/// The axes of a lattice along which it has neighbours, and how changes along them give
/// derivatives along unit vectors at right angles. Only an oblique slice's axes are not so already.
struct LatticeFrame {
  explicit LatticeFrame(const Grid& lattice) {
    Matrix units{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (lattice.shape[axis] == 1) continue;
      Point index{};
      index[axis] = 1;
      Point step = lattice.position(index) - lattice.origin;
      Point& own = weights[axes.size()];
      own[axes.size()] = 1;
      for (std::size_t i = 0; i < axes.size(); ++i) {
        const double along = dot(step, units[i]);
        step = step - along * units[i];
        own = own - along * weights[i];
      }
      const double scale = 1 / std::sqrt(dot(step, step));
      units[axes.size()] = scale * step;
      own = scale * own;
      axes.push_back(axis);
    }
  }

  std::vector<std::size_t> axes;
  Matrix weights{};
};

}  // namespace

Grid seed_lattice(const VectorField& field, const std::array<std::size_t, 3>& counts) {
  Grid grid;
  grid.origin = lattice_seeds(field, {1, 1, 1}).front();
  const Point centre = grid.origin;
  double points = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::array<std::size_t, 3> two{1, 1, 1};
    two[axis] = 2;
    const Point edge = 4 * (lattice_seeds(field, two).back() - centre);
    const double length = std::hypot(edge[0], edge[1], edge[2]);
    if (length == 0) continue;
    grid.shape[axis] = counts[axis];
    const auto count = static_cast<double>(counts[axis]);
    points *= count;
    grid.spacing[axis] = length / count;
    grid.origin = grid.origin - (0.5 - 0.5 / count) * edge;
    for (std::size_t c = 0; c < 3; ++c) grid.direction[c][axis] = edge[c] / length;
  }
  if (points > 1 && points <= INT32_MAX) return grid;
  throw InputError(failure("invalid_option",
                           "{} asks for {} points within the field; it takes from 2 to {}",
                           Option{"ftle"}, points, INT32_MAX));
}

HostArray<Point> points_of(const Grid& grid) {
  HostArray<Point> points(point_count_of(grid));
  const std::size_t columns = grid.shape[0];
  const Point step = grid.position({1, 0, 0}) - grid.origin;
  const auto fill_rows = [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::size_t layer = row / grid.shape[1];
      const Point first =
          grid.position({0, static_cast<double>(row % grid.shape[1]), static_cast<double>(layer)});
      for (std::size_t i = 0; i < columns; ++i)
        points.span()[row * columns + i] = first + static_cast<double>(i) * step;
    }
  };
  parallel_for(points.size() / columns, points_for_a_thread / columns + 1, fill_rows);
  return points;
}

FtleSink::FtleSink(const VectorField& field, Grid lattice, bool keeps_stagnant)
    : lattice_(std::move(lattice)),
      is_lonlat_(field.coordinates() == Coordinates::lonlat),
      pace_(pace_of(field)),
      keeps_stagnant_(keeps_stagnant) {
  ends_.expect(point_count_of(lattice_));
}

void FtleSink::write(const Streamlines& lines) {
  to_world_ = lines.to_world();
  const std::span<LocalPoint> ends = ends_.extend(lines.size());
  const auto points = lines.points();
  const auto offsets = lines.offsets();
  const auto summaries = lines.summaries();
  parallel_for(ends.size(), points_for_a_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Reason reason = std::max(summaries[i].forward, summaries[i].backward);
      const bool lasts =
          reason == Reason::max_time || (keeps_stagnant_ && reason == Reason::stagnant);
      ends[i] = lasts ? points[offsets[i + 1] - 1] : LocalPoint{NAN, NAN, NAN};
    }
  });
}

Point FtleSink::change_along(std::size_t point, std::size_t index, std::size_t axis) const {
  const auto& shape = lattice_.shape;
  const std::size_t stride = axis == 0 ? 1 : axis == 1 ? shape[0] : shape[0] * shape[1];
  const auto end = [&](int steps) {
    const auto on = static_cast<std::size_t>(steps);
    if (index + on >= shape[axis]) return Point{NAN, NAN, NAN};
    const auto [x, y, z] = ends_.span()[point + on * stride];
    const Point p = to_world_(Point{x, y, z});
    // On the globe, neighbours may end on either side of the date line or of a pole.
    return is_lonlat_
               ? (1 + p[2] * pace_ / degrees_per_radian) * to_cartesian(Coordinates::lonlat, p)
               : p;
  };
  const Point central = 0.5 * (end(1) - end(-1));
  if (!std::isnan(central[0])) return central;
  // At an edge, the difference is taken to one side, and to second order if it can be.
  const int side = std::isnan(end(1)[0]) ? -1 : 1;
  const Point near = end(side) - end(0);
  const Point far = end(2 * side) - end(side);
  return side * (std::isnan(far[0]) ? near : 1.5 * near - 0.5 * far);
}

double FtleSink::scale_of(std::size_t axis, std::size_t row) const {
  if (!is_lonlat_ || axis == 1) return 1;
  if (axis == 2) return pace_;
  return std::cos(lattice_.position({0, static_cast<double>(row), 0})[1] / degrees_per_radian);
}

FtleField FtleSink::exponents(double duration) const {
  FtleField result{lattice_, std::vector<float>(ends_.size())};
  const LatticeFrame frame(lattice_);
  const auto& shape = lattice_.shape;
  std::atomic<std::size_t> lost = 0;
  parallel_for(ends_.size(), points_for_a_thread, [&](std::size_t begin, std::size_t end) {
    std::size_t own_lost = 0;
    for (std::size_t point = begin; point < end; ++point) {
      if (std::isnan(ends_.span()[point][0])) {
        ++own_lost;
        result.values[point] = NAN;
        continue;
      }
      const std::size_t row = point / shape[0];
      const std::array index{point % shape[0], row % shape[1], row / shape[1]};
      Matrix gradient{};
      for (std::size_t i = 0; i < frame.axes.size(); ++i) {
        const std::size_t axis = frame.axes[i];
        const Point change =
            (1 / scale_of(axis, index[1])) * change_along(point, index[axis], axis);
        for (std::size_t j = i; j < frame.axes.size(); ++j)
          gradient[j] = gradient[j] + frame.weights[j][i] * change;
      }
      // Particles that end together have shrunk by as much as floats can show.
      const double stretch = std::max(greatest_stretch_squared(gradient), 0x1p-48);
      result.values[point] = static_cast<float>(std::log(stretch) / (2 * duration));
    }
    lost += own_lost;
  });
  result.lost = lost;
  return result;
}

}  // namespace clabi::detail
