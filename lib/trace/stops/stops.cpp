#include "trace/stops/stops.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/matrix.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"
#include "trace/stops/watched.hpp"

namespace clabi::detail {
namespace {

float4 as_floats(const Point& xyz, double w) {
  return {static_cast<float>(xyz[0]), static_cast<float>(xyz[1]), static_cast<float>(xyz[2]),
          static_cast<float>(w)};
}

/// The frame is the world's, turned and scaled alike along all axes.
double unit_of_frame(const Transform& to_space) {
  return std::hypot(to_space.linear[0][0], to_space.linear[1][0], to_space.linear[2][0]);
}

float4 local_sphere(Sphere sphere, const Geometry& geometry) {
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!(sphere.radius > 0) || !is_finite(sphere.radius) ||
      !std::ranges::all_of(sphere.center, is_finite)) {
    throw InputError(failure("invalid_option",
                             "a sphere of {} needs a finite centre, and a radius above 0",
                             Option{"stop_at"}));
  }
  if (geometry.field().coordinates() == Coordinates::lonlat) {
    sphere.center = to_cartesian(Coordinates::lonlat, sphere.center);
    sphere.radius =
        2 * degrees_per_radian * std::sin(std::min(sphere.radius, 180.0) / degrees_per_radian / 2);
  }
  const Transform to_space = geometry.to_space();
  return as_floats(inverse(to_space)(sphere.center), sphere.radius / unit_of_frame(to_space));
}

/// Gives the plane of the points whose product with `normal` is `product`.
float4 local_plane(const Point& normal, double product, const Transform& to_space) {
  using namespace point_arithmetic;
  const Matrix& m = to_space.linear;
  const double scale = 1 / unit_of_frame(to_space);
  return as_floats(scale * (normal[0] * m[0] + normal[1] * m[1] + normal[2] * m[2]),
                   scale * (product - dot(normal, to_space.translation)));
}

void set_section(Stops& stops, Section section, const Geometry& geometry) {
  const bool is_lonlat = geometry.field().coordinates() == Coordinates::lonlat;
  if (!std::isfinite(section.at) || (is_lonlat && section.axis == Section::z)) {
    throw InputError(failure("invalid_option",
                             "{} needs a finite place, and on a map a longitude or a latitude",
                             Option{"section"}));
  }
  if (is_lonlat && section.axis != Section::phi) {
    const double angle = section.at / degrees_per_radian;
    section = section.axis == Section::x
                  ? Section{Section::phi, angle}
                  : Section{Section::z, degrees_per_radian * std::sin(angle)};
  }
  const Transform to_space = geometry.to_space();
  if (section.axis == Section::phi) {
    const Matrix basis = basis_at(Coordinates::cylindrical, {0, section.at, 0});
    stops.plane = local_plane(basis[1], 0, to_space);
    stops.halfSpace = local_plane(basis[0], 0, to_space);
  } else {
    stops.plane = local_plane(identity_matrix[section.axis], section.at, to_space);
  }
  const double size = is_lonlat ? degrees_per_radian : geometry.facts().diagonal;
  stops.slack = static_cast<float>(5e-7 * size / unit_of_frame(to_space));
}

void check_section_options(const TraceOptions& options) {
  if (options.max_crossings && !options.section) {
    throw InputError(failure("invalid_option", "{} counts the crossings of {}; give that too",
                             Option{"max_crossings"}, Option{"section"}));
  }
  const char* other = options.max_steps      ? "max_steps"
                      : options.ends_only    ? "ends_only"
                      : options.streaklines  ? "streaklines"
                      : options.record_every ? "record_every"
                                             : nullptr;
  if (!options.section || other == nullptr) return;
  throw InputError(failure("invalid_option",
                           "{} keeps only crossings, and counts no steps; leave out {}, and limit "
                           "the lines with {}",
                           Option{"section"}, Option{other}, Option{"max_crossings"}));
}

}  // namespace

void add_stops(Job& job, const TraceOptions& options, const Geometry& geometry) {
  check_section_options(options);
  std::vector<float4> spheres;
  for (const auto& stop : options.stop_at) {
    if (const auto* sphere = std::get_if<Sphere>(&stop)) {
      spheres.push_back(local_sphere(*sphere, geometry));
    } else {
      job.thresholds.push_back(std::get<Threshold>(stop));
      watched_array(geometry.field(), job.thresholds.back());
    }
  }
  if (spheres.size() > most_spheres || job.thresholds.size() > 3) {
    throw InputError(failure("invalid_option", "{} takes up to {} spheres and 3 thresholds",
                             Option{"stop_at"}, most_spheres));
  }
  std::ranges::copy(spheres, job.stops.spheres.begin());
  job.stops.sphereCount = static_cast<std::int32_t>(spheres.size());
  job.variant.stops = !spheres.empty();
  job.variant.watches = !job.thresholds.empty();
  job.variant.section = options.section.has_value();
  if (!options.section) return;
  set_section(job.stops, *options.section, geometry);
  job.parameters.maxStepNum = options.max_crossings.value_or(INT32_MAX);
}

}  // namespace clabi::detail
