#include "io/models/sphere_lattice.hpp"

#include <algorithm>
#include <cmath>

#include "field/curved/coordinate_systems.hpp"
#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

using namespace point_arithmetic;

bool has_place(const Point& p) { return std::isfinite(p[0]); }

/// The median of value_at(i, j) over an even sample of points, less those that give NaN. Models
/// bend their grids at will over land, so no single point is to be trusted.
template <class Function>
double median_over(std::size_t ni, std::size_t nj, const Function& value_at) {
  constexpr std::size_t samples = 64;
  std::vector<double> values;
  for (std::size_t j = 0; j < nj; j += nj / samples + 1) {
    for (std::size_t i = 0; i < ni; i += ni / samples + 1) {
      if (const double value = value_at(i, j); std::isfinite(value)) values.push_back(value);
    }
  }
  std::ranges::sort(values);
  return values.empty() ? NAN : values[values.size() / 2];
}

/// Each longitude is near that of the point before it, so that none jumps at the date line.
std::vector<Point> unwrapped_degrees(const Sheet<Point>& points) {
  const auto first = std::ranges::find_if(points.values, has_place);
  Point before =
      first == points.values.end() ? Point{} : from_cartesian(Coordinates::lonlat, *first);
  std::vector<Point> degrees;
  for (const Point& p : points.values) {
    if (!degrees.empty() && degrees.size() % points.ni == 0)
      before = degrees[degrees.size() - points.ni];
    if (has_place(p)) {
      const Point own = from_cartesian(Coordinates::lonlat, p);
      before = {nearest_turn(own[0], before[0], 360), own[1], 0};
    }
    degrees.push_back(before);
  }
  const auto [west, east] = std::ranges::minmax(degrees, {}, [](const Point& p) { return p[0]; });
  const double middle = (west[0] + east[0]) / 2;
  const double turns = middle < -180 ? 360 : middle > 360 ? -360 : 0;
  for (Point& p : degrees) p[0] += turns;
  return degrees;
}

}  // namespace

std::array<Point, 2> steps_at(const Sheet<Point>& points, std::size_t i, std::size_t j) {
  const Point& own = points(i, j);
  const auto step = [&](std::size_t index, std::size_t count, const auto& at) {
    const auto is_there = [&](std::size_t n) { return n < count && has_place(at(n)); };
    const bool has_low = is_there(index - 1);
    const bool has_high = is_there(index + 1);
    Point change = (has_high ? at(index + 1) : own) - (has_low ? at(index - 1) : own);
    if (has_low && has_high) {
      change = 0.5 * change;
    } else if (const std::size_t far = has_low ? index - 2 : index + 2; is_there(far)) {
      // A parabola keeps the direction at an edge as accurate as it is inside.
      change = 2 * change - (has_low ? 0.5 : -0.5) * (own - at(far));
    }
    return change - dot(change, own) * own;
  };
  return {step(i, points.ni, [&](std::size_t n) { return points(n, j); }),
          step(j, points.nj, [&](std::size_t n) { return points(i, n); })};
}

std::array<double, 2> index_offset(const Sheet<Point>& points, const Sheet<Point>& other) {
  const auto along = [&](std::size_t axis) {
    return median_over(std::min(points.ni, other.ni), std::min(points.nj, other.nj),
                       [&](std::size_t i, std::size_t j) {
                         const std::array<Point, 2> steps = steps_at(points, i, j);
                         const Point across = cross(points(i, j), steps[1 - axis]);
                         return dot(other(i, j) - points(i, j), across) / dot(steps[axis], across);
                       });
  };
  return {along(0), along(1)};
}

bool is_near_offset(const std::array<double, 2>& offset, double along_i, double along_j) {
  return std::abs(offset[0] - along_i) < 0.2 && std::abs(offset[1] - along_j) < 0.2;
}

bool is_left_handed(const Sheet<Point>& points) {
  return median_over(points.ni, points.nj, [&](std::size_t i, std::size_t j) {
           const auto [along_i, along_j] = steps_at(points, i, j);
           return dot(cross(along_i, along_j), points(i, j));
         }) < 0;
}

bool is_turned(const Sheet<Point>& points) {
  const double most = std::sin(1 / degrees_per_radian);
  for (std::size_t j = 0; j < points.nj; ++j) {
    for (std::size_t i = 0; i < points.ni; ++i) {
      const auto [along_i, along_j] = steps_at(points, i, j);
      const Point east = cross({0, 0, 1}, points(i, j));
      if (norm(east) < most) continue;
      if (std::abs(dot(along_j, east)) > most * norm(along_j) * norm(east) ||
          std::abs(along_i[2]) > most * norm(along_i) * norm(east)) {
        return true;
      }
    }
  }
  return false;
}

bool lacks_seam(const Sheet<Point>& points) {
  const std::size_t last = points.ni - 1;
  return points.ni > 3 && median_over(1, points.nj, [&](std::size_t, std::size_t j) {
                            const Point step = points(last, j) - points(last - 1, j);
                            return norm(points(0, j) - points(last, j) - step) / norm(step);
                          }) < 0.7;
}

Sheet<Point> resampled(const Sheet<Point>& points, std::size_t axis, double offset,
                       std::size_t count) {
  const auto last_low = static_cast<double>((axis == 0 ? points.ni : points.nj) - 2);
  return sheet_of(axis == 0 ? count : points.ni, axis == 0 ? points.nj : count,
                  [&](std::size_t i, std::size_t j) {
                    const double index = static_cast<double>(axis == 0 ? i : j) + offset;
                    const double low = std::clamp(std::floor(index), 0.0, last_low);
                    const auto n = static_cast<std::size_t>(low);
                    const Point& from = axis == 0 ? points(n, j) : points(i, n);
                    const Point& to = axis == 0 ? points(n + 1, j) : points(i, n + 1);
                    const Point middle = (1 / norm(from + to)) * (from + to);
                    if (index > low && index < low + 1) return middle;
                    // Past an end, the point is the mirror image of the middle.
                    const Point& end = index < low ? from : to;
                    return 2 * dot(middle, end) * end - middle;
                  });
}

MeshBlock block_in_degrees(const Sheet<Point>& points, std::vector<std::uint8_t> hidden) {
  struct Memory {
    std::vector<Point> degrees;
    std::vector<std::uint8_t> hidden;
  };
  hidden.resize((points.ni - 1) * (points.nj - 1));
  for (std::size_t cell = 0; cell < hidden.size(); ++cell) {
    const std::size_t i = cell % (points.ni - 1);
    const std::size_t j = cell / (points.ni - 1);
    if (!has_place(points(i, j) + points(i + 1, j) + points(i, j + 1) + points(i + 1, j + 1)))
      hidden[cell] = 1;
  }
  if (std::ranges::count(hidden, 1) == 0) hidden.clear();
  const auto memory =
      std::make_shared<Memory>(Memory{unwrapped_degrees(points), std::move(hidden)});
  return {CurvilinearGrid{{points.ni, points.nj, 1}, std::span<const Point>(memory->degrees)},
          memory->hidden, memory};
}

}  // namespace clabi::detail
