#pragma once

// Fields with known lines, a float64 reference tracer, and measures of lines.

#include <functional>
#include <span>
#include <vector>

#include "clabi/trace.hpp"
#include "support/testing.hpp"
#include "trace/kernels/schedule.hpp"

namespace clabi::testing {

using Flow = std::function<Point(const Point&)>;

inline const Grid cube{.shape = {33, 33, 33}};
inline constexpr Point centre{16, 16, 16};
/// At radius 10 from the centre.
inline constexpr Point on_circle{26, 16, 16};

/// The cube's box, in cells whose widths vary 50 to 1 and differently along each axis.
Grid uneven_cube();

Flow constant(const Point& velocity);
/// About the z axis through `axis`. Trilinear interpolation holds it exactly.
Flow rotation(const Point& axis = centre);
/// Smooth and three-dimensional, with a speed of 0.5 or more, on a scale of about 5 units.
Point swirl(const Point& p);

/// `flow`, but NaN on the plane at this x.
Flow with_wall(Flow flow, double x);
/// Where the rotation takes a point that starts on the x axis through the centre.
Point turned_by(double angle, double radius = 10);

/// Runs the rest of the test once for each schedule.
detail::Schedule each_schedule();
Tracer tracer_for(const VectorField& field, const detail::Schedule& schedule,
                  const DeviceLimits& limits = {});

struct Line {
  std::vector<Point> points;
  LineSummary summary;
};

Line line_of(const Streamlines& lines, std::size_t index = 0);
Line trace_one(Tracer& tracer, const Point& seed, const TraceOptions& options);
/// `options`, forward only.
TraceOptions forward(TraceOptions options);

/// The first three numbers of an attribute at one point, with 0 for those it lacks.
Point value_at(const Streamlines& lines, std::string_view name, std::size_t point);
Point last_value(const Streamlines& lines, std::string_view name);

double distance(const Point& a, const Point& b);
double length_of(std::span<const Point> points);
/// The greatest departure from `radius` about the z axis through `axis`.
double radius_error(std::span<const Point> points, const Point& axis, double radius);
bool identical(const Streamlines& a, const Streamlines& b);

/// RK4 in float64 on the trilinear interpolant of point data, in `steps` steps of `step` cells.
/// It stops before it would leave the grid.
std::vector<Point> reference_line(const VectorField& field, Point seed, double step, int steps);

/// A field's components, with x fastest.
template <class Number>
std::vector<Number> numbers_of(const VectorField& field) {
  const auto [nx, ny, nz] = field.shape();
  std::vector<Number> xyz;
  for (std::size_t i = 0; i < nx * ny * nz; ++i) {
    for (const double c : field.at(i % nx, i / nx % ny, i / nx / ny))
      xyz.push_back(static_cast<Number>(c));
  }
  return xyz;
}

}  // namespace clabi::testing
