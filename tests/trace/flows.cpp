#include "trace/flows.hpp"

#include <algorithm>
#include <cmath>

#include "trace/tracer_access.hpp"

namespace clabi::testing {
namespace {

Point plus_scaled(const Point& a, double s, const Point& b) {
  return {a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]};
}

/// The unit direction in index space.
Point direction_at(const VectorField& field, const Point& index) {
  const Grid& grid = field.grid();
  Point sum{};
  for (unsigned corner = 0; corner < 8; ++corner) {
    std::array<std::size_t, 3> at{};
    double weight = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const double low =
          std::clamp(std::floor(index[axis]), 0.0, static_cast<double>(grid.shape[axis]) - 2);
      const unsigned high = corner >> axis & 1U;
      at[axis] = static_cast<std::size_t>(low) + high;
      weight *= high != 0 ? index[axis] - low : 1 - (index[axis] - low);
    }
    sum = plus_scaled(sum, weight, field.at(at[0], at[1], at[2]));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] /= grid.spacing[axis];
  return plus_scaled({}, 1 / distance(sum, {}), sum);
}

template <class T>
bool same_bytes(std::span<const T> a, std::span<const T> b) {
  return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

}  // namespace

Grid uneven_cube() {
  return {.shape = {13, 10, 5},
          .coordinates = {{{0, 0.1, 3, 8, 12, 12.1, 15, 19, 20, 24.5, 24.6, 29, 32},
                           {0, 4, 7, 7.2, 12, 15.5, 20, 25, 31.9, 32},
                           {0, 9, 10, 20, 32}}}};
}

Flow with_wall(Flow flow, double x) {
  return [=, flow = std::move(flow)](const Point& p) {
    return p[0] == x ? Point{NAN, NAN, NAN} : flow(p);
  };
}

Point turned_by(double angle, double radius) {
  return {16 + radius * std::cos(angle), 16 + radius * std::sin(angle), 16};
}

Flow constant(const Point& velocity) {
  return [=](const Point&) { return velocity; };
}

Flow rotation(const Point& axis) {
  return [=](const Point& p) { return Point{axis[1] - p[1], p[0] - axis[0], 0}; };
}

Point swirl(const Point& p) {
  return {std::sin(p[2] / 4) + std::cos(p[1] / 5), 1.5 + std::sin(p[0] / 3),
          std::sin(p[1] / 4) * std::cos(p[0] / 6)};
}

detail::Schedule each_schedule() {
  detail::Schedule schedule = detail::Schedule::cached_cells(device().info());
  SUBCASE("cached cells") {}
  // That schedule is written for compilers that target a processor.
  if (detail::Schedule::best_for(device().info()).lanes > 1) {
    SUBCASE("vector lanes") { schedule = detail::Schedule::vector_lanes(device().info()); }
  }
  return schedule;
}

Tracer tracer_for(const VectorField& field, const detail::Schedule& schedule,
                  const DeviceLimits& limits) {
  return detail::TracerAccess::make(Queue(device()), detail::geometry_of(field), schedule, limits);
}

Line line_of(const Streamlines& lines, std::size_t index) {
  return {lines.world_line(index), lines.summaries()[index]};
}

Line trace_one(Tracer& tracer, const Point& seed, const TraceOptions& options) {
  return line_of(tracer.trace(std::vector{seed}, options));
}

TraceOptions forward(TraceOptions options) {
  options.direction = Direction::forward;
  return options;
}

Point value_at(const Streamlines& lines, std::string_view name, std::size_t point) {
  const Attribute attribute = lines.attribute(name);
  REQUIRE(attribute.values.size() == attribute.components * lines.points().size());
  Point value{};
  for (std::size_t c = 0; c < std::min<std::size_t>(attribute.components, 3); ++c)
    value[c] = attribute.values[point * attribute.components + c];
  return value;
}

Point last_value(const Streamlines& lines, std::string_view name) {
  return value_at(lines, name, lines.points().size() - 1);
}

double distance(const Point& a, const Point& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

double length_of(std::span<const Point> points) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += distance(points[i - 1], points[i]);
  return length;
}

double radius_error(std::span<const Point> points, const Point& axis, double radius) {
  double worst = 0;
  for (const Point& p : points) {
    const double error = std::abs(std::hypot(p[0] - axis[0], p[1] - axis[1]) - radius);
    worst = error <= worst ? worst : error;  // keeps a NaN
  }
  return worst;
}

bool identical(const Streamlines& a, const Streamlines& b) {
  const auto same_summary = [](const LineSummary& x, const LineSummary& y) {
    return x.seed_place == y.seed_place && x.steps == y.steps && x.forward == y.forward &&
           x.backward == y.backward;
  };
  const auto same_values = [](const Attribute& x, const Attribute& y) {
    return same_bytes(x.values, y.values);
  };
  return std::ranges::equal(a.attributes(), b.attributes(), same_values) &&
         same_bytes(a.points(), b.points()) && same_bytes(a.offsets(), b.offsets()) &&
         std::ranges::equal(a.summaries(), b.summaries(), same_summary);
}

std::vector<Point> reference_line(const VectorField& field, Point seed, double step, int steps) {
  const Grid& grid = field.grid();
  Point p{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    p[axis] = (seed[axis] - grid.origin[axis]) / grid.spacing[axis];
  std::vector<Point> line{seed};
  for (; steps > 0; --steps) {
    const Point k1 = direction_at(field, p);
    const Point k2 = direction_at(field, plus_scaled(p, step / 2, k1));
    const Point k3 = direction_at(field, plus_scaled(p, step / 2, k2));
    const Point k4 = direction_at(field, plus_scaled(p, step, k3));
    p = plus_scaled(p, step / 6, plus_scaled(plus_scaled(k1, 1, k4), 2, plus_scaled(k2, 1, k3)));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!(p[axis] >= 0 && p[axis] <= static_cast<double>(grid.shape[axis]) - 1)) return line;
    }
    line.push_back(grid.position(p));
  }
  return line;
}

}  // namespace clabi::testing
