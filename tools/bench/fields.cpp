#include "bench/fields.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "support/host_array.hpp"
#include "support/parallel.hpp"

namespace clabi::tools {
namespace {

using std::numbers::pi;

/// `fill(j, k, row)` sets the vectors of one row along x.
template <class Fill>
VectorField by_rows(const Grid& grid, const Fill& fill) {
  const std::size_t size = grid.shape[0];
  detail::HostArray<float> xyz(3 * size * size * size);
  detail::parallel_for(size * size, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      fill(row % size, row / size, xyz.span().subspan(3 * size * row, 3 * size));
  });
  return {grid, std::span<const float>(xyz.span())};
}

/// Its cells vary 10 to 1.
std::vector<double> stretched_axis(std::size_t size, double first, double last) {
  std::vector<double> axis;
  for (std::size_t i = 0; i < size; ++i) {
    const double part = static_cast<double>(i) / static_cast<double>(size - 1);
    axis.push_back(std::lerp(first, last, part - 9.0 / 11 * std::sin(2 * pi * part) / (2 * pi)));
  }
  return axis;
}

/// Along each axis, the points have the vectors of these places between 0 and the size less 1.
VectorField abc_on(const Grid& grid, const std::vector<double>& places) {
  using std::numbers::sqrt2;
  using std::numbers::sqrt3;
  const std::size_t size = grid.shape[0];
  std::vector<double> sine;
  std::vector<double> cosine;
  for (const double x : places) {
    sine.push_back(std::sin(4 * pi * x / static_cast<double>(size - 1)));
    cosine.push_back(std::cos(4 * pi * x / static_cast<double>(size - 1)));
  }
  return by_rows(grid, [&](std::size_t j, std::size_t k, std::span<float> row) {
    for (std::size_t i = 0; i < size; ++i) {
      row[3 * i] = static_cast<float>(sqrt3 * sine[k] + cosine[j]);
      row[3 * i + 1] = static_cast<float>(sqrt2 * sine[i] + sqrt3 * cosine[k]);
      row[3 * i + 2] = static_cast<float>(sine[j] + sqrt2 * cosine[i]);
    }
  });
}

/// amplitude * cos(k . p + phase), with the part that depends on x tabulated for a row.
struct Wave {
  Wave(double wavelength, std::size_t size, std::mt19937_64& engine) {
    const auto angle = [&] { return 2 * pi * static_cast<double>(engine() >> 11U) * 0x1p-53; };
    const double z = angle() / pi - 1;
    const double r = std::sqrt(1 - z * z);
    const double azimuth = angle();
    const double c = std::cos(azimuth);
    const double s = std::sin(azimuth);
    const double k = 2 * pi / wavelength;
    ky = k * r * s;
    kz = k * z;
    phase = angle();
    const double twist = angle();
    const double a = std::cbrt(wavelength) * std::cos(twist);
    const double b = std::cbrt(wavelength) * std::sin(twist);
    for (std::size_t i = 0; i < size; ++i) {
      const double along_x = k * r * c * static_cast<double>(i);
      // At right angles to k.
      for (const double amplitude : {a * z * c - b * s, a * z * s + b * c, -a * r}) {
        cosines.push_back(static_cast<float>(amplitude * std::cos(along_x)));
        sines.push_back(static_cast<float>(amplitude * std::sin(along_x)));
      }
    }
  }

  void add_to(std::size_t j, std::size_t k, std::span<float> row) const {
    const double angle = ky * static_cast<double>(j) + kz * static_cast<double>(k) + phase;
    const auto c = static_cast<float>(std::cos(angle));
    const auto s = static_cast<float>(std::sin(angle));
    for (std::size_t i = 0; i < row.size(); ++i) row[i] += c * cosines[i] - s * sines[i];
  }

  double ky;
  double kz;
  double phase;
  std::vector<float> cosines;
  std::vector<float> sines;
};

}  // namespace

VectorField abc_field(std::size_t size) {
  std::vector<double> places(size);
  std::iota(places.begin(), places.end(), 0);
  return abc_on({.shape = {size, size, size}}, places);
}

VectorField stretched_abc_field(std::size_t size) {
  const std::vector<double> axis = stretched_axis(size, 0, static_cast<double>(size - 1));
  return abc_on({.shape = {size, size, size}, .coordinates = {axis, axis, axis}}, axis);
}

VectorField curved_abc_field(std::size_t size, Coordinates coordinates) {
  // The cells are about as wide one way as another.
  const Box box = coordinates == Coordinates::lonlat ? Box{{0, -90, 0}, {360, 90, 2e7}}
                                                     : Box{{1, 0, 0}, {5, pi, 2 * pi}};
  Grid grid{.shape = {size, size, size}};
  for (std::size_t axis = 0; axis < 3; ++axis)
    grid.coordinates[axis] = stretched_axis(size, box.min[axis], box.max[axis]);
  return abc_on(grid, stretched_axis(size, 0, static_cast<double>(size - 1)))
      .in_coordinates(coordinates);
}

VectorField turbulent_field(std::size_t size) {
  constexpr int count = 48;
  std::mt19937_64 engine(1);
  std::vector<Wave> waves;
  for (int i = 0; i < count; ++i)
    waves.emplace_back(4 * std::pow(static_cast<double>(size) / 4, i / (count - 1.0)), size,
                       engine);
  return by_rows({.shape = {size, size, size}},
                 [&](std::size_t j, std::size_t k, std::span<float> row) {
                   std::ranges::fill(row, 0.0F);
                   for (const Wave& wave : waves) wave.add_to(j, k, row);
                 });
}

VectorField corner_eddy_field(std::size_t size) {
  const double axis = static_cast<double>(size) / 16;
  return {Grid{.shape = {size, size, size}}, [=](const Point& p) {
            return Point{axis - p[1], p[0] - axis, 0};
          }};
}

}  // namespace clabi::tools
