#include "streamlines/self_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

#include "clabi/error.hpp"
#include "clabi/trace.hpp"

namespace clabi::tools {
namespace {

constexpr std::size_t side = 17;
constexpr double rise = 0.5;
constexpr double length = 8;
constexpr double allowed_error = 2e-3;

/// Every geometry interpolates a linear field exactly, so its lines are helices.
Point helical(const Point& p) { return {-p[1], p[0], rise}; }

Point end_of_helix(const Point& seed) {
  const double time = length / std::hypot(seed[0], seed[1], rise);
  const double cos = std::cos(time);
  const double sin = std::sin(time);
  return {seed[0] * cos - seed[1] * sin, seed[0] * sin + seed[1] * cos, seed[2] + rise * time};
}

/// The points are a unit apart about the origin, and then moved a little.
std::vector<Point> bent_points() {
  constexpr double bend = 0.3;
  std::vector<Point> points;
  for (std::size_t i = 0; i < side * side * side; ++i) {
    const std::array index{i % side, i / side % side, i / side / side};
    const auto at = [&](std::size_t axis) { return static_cast<double>(index.at(axis)) - 8; };
    points.push_back({at(0) + bend * std::sin(at(1)), at(1) + bend * std::sin(at(2)),
                      at(2) + bend * std::sin(at(0))});
  }
  return points;
}

/// The largest distance of a line's end from its true place.
double error_of(const Device& device, const VectorField& field, TraceOptions options) {
  std::vector<Point> seeds;
  for (int i = 0; i < 1000; ++i) {
    const double radius = 2 + 0.004 * i;
    seeds.push_back({radius * std::cos(i), radius * std::sin(i), std::sin(7 * i)});
  }
  options.direction = Direction::forward;
  options.max_length = length;
  const Streamlines lines = Tracer(device, field).trace(seeds, options);
  double worst = 0;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    const std::vector<Point> line = lines.world_line(i);
    if (line.empty()) return INFINITY;
    const auto [x, y, z] = end_of_helix(seeds[i]);
    const double error = std::hypot(line.back()[0] - x, line.back()[1] - y, line.back()[2] - z);
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

/// The name is shown first, so that a driver's crash or hang has a place.
bool passes(const char* name, const Device& device, const VectorField& field,
            const TraceOptions& options) {
  fmt::print("  {:<32}", name);
  static_cast<void>(std::fflush(stdout));
  try {
    const double error = error_of(device, field, options);
    fmt::print("{} (off by {:.1e})\n", error <= allowed_error ? "ok" : "WRONG", error);
    return error <= allowed_error;
  } catch (const Error& error) {
    fmt::print("FAILED: {}\n", error.what());
    return false;
  }
}

}  // namespace

void self_test(const std::string& selector) {
  const Grid uniform{.shape = {side, side, side}, .origin = {-8, -8, -8}};
  Grid stretched{.shape = uniform.shape};
  for (int i = -8; i <= 8; ++i) {
    for (auto& axis : stretched.coordinates) axis.push_back(i + 0.3 * std::sin(i));
  }
  const std::vector<Point> points = bent_points();
  const Mesh bent = Mesh::view(CurvilinearGrid{uniform.shape, PointsView(points)});

  int failures = 0;
  for (const Device& device : Device::matching(selector)) {
    fmt::print("clabi {} on {}\n", CLABI_VERSION, device.description());
    const auto check = [&](const char* name, const VectorField& field, const TraceOptions& how) {
      failures += passes(name, device, field, how) ? 0 : 1;
    };
    check("uniform grid, fixed steps", {uniform, helical}, {.step = 0.25});
    check("uniform grid, adaptive steps", {uniform, helical}, {});
    check("rectilinear grid", {stretched, helical}, {});
    check("curvilinear grid", {bent, helical}, {});
  }
  if (failures == 0) return;
  throw DeviceError(fmt::format(
      "{} traces failed; use another device, and send this report to clabi's makers", failures));
}

}  // namespace clabi::tools
