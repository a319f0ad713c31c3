#include "trace/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {

UniformGridInfo with_reciprocals(UniformGridInfo grid) {
  const double x = 1.0 / grid.spacingX;
  const double y = 1.0 / grid.spacingY;
  const double z = 1.0 / grid.spacingZ;
  grid.reciprocalSpacingX = static_cast<float>(x);
  grid.reciprocalSpacingY = static_cast<float>(y);
  grid.reciprocalSpacingZ = static_cast<float>(z);
  grid.reciprocalSpacingXY = static_cast<float>(x * y);
  grid.reciprocalSpacingYZ = static_cast<float>(y * z);
  grid.reciprocalSpacingZX = static_cast<float>(z * x);
  grid.reciprocalSpacingXYZ = static_cast<float>(x * y * z);
  return grid;
}

namespace detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

float narrow(double value) { return static_cast<float>(value); }

void set_box(GenerationParameters& p, const Box& box) {
  p.minX = narrow(box.min[0]);
  p.minY = narrow(box.min[1]);
  p.minZ = narrow(box.min[2]);
  p.maxX = narrow(box.max[0]);
  p.maxY = narrow(box.max[1]);
  p.maxZ = narrow(box.max[2]);
}

float local_time_step(double time_step, const GeometryFacts& facts) {
  const double local = time_step * facts.speed_unit * facts.pace / facts.length_unit;
  const double largest = facts.largest_component;
  if (largest == 0) return 1;
  const double cells = local * largest / facts.cell_width;
  if (!(cells > 1e-7 && cells < 1e6)) {
    throw InputError(
        failure("invalid_option",
                "in a {} of {:g} the fastest flow crosses {:.3g} cells; choose one near {:.3g}",
                Option{"time_step"}, time_step, cells, time_step / cells / 4));
  }
  return narrow(local);
}

void set_steps(GenerationParameters& p, const TraceOptions& options) {
  // A default gives way to the limit that was asked for.
  const double most = options.max_step.value_or(std::max(1.0, options.min_step.value_or(0)));
  const double least = options.min_step.value_or(std::min(0.001, most));
  p.minStepSize = narrow(options.step.value_or(least));
  p.maxStepSize = narrow(options.step.value_or(most));
  p.initStepSize = std::clamp(0.25F, p.minStepSize, p.maxStepSize);
  p.adaptiveUpBound = narrow(std::clamp(options.tolerance.value_or(5e-5), 1e-30, 1e30));
  p.adaptiveLowBound = p.adaptiveUpBound / 6;
}

/// Gives enough steps for a line of `length`, in local units, unless it crawls.
std::uint32_t ample_steps(const GenerationParameters& p, double length,
                          const GeometryFacts& facts) {
  double stride = std::clamp(0.005F, p.minStepSize, p.maxStepSize) * facts.cell_width;
  if (p.fixedTimeStep > 0) stride = 0.1 * p.fixedTimeStep * facts.largest_component;
  const double steps = stride > 0 ? 1.01 * length / stride : 0;
  return static_cast<std::uint32_t>(std::clamp(steps, 1e4, 2e9));
}

}  // namespace

GenerationParameters lower(const TraceOptions& options, const Geometry& geometry,
                           const Periods& periods) {
  const GeometryFacts facts = geometry.facts();
  GenerationParameters p{};
  const Box everywhere{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
  set_box(p, geometry.to_kernel(options.bounds.value_or(everywhere), periods));
  set_steps(p, options);
  if (FieldAccess::series(geometry.field())) {
    // Time ends these lines. Each leg converts their time step for its own snapshots.
    p.maxLength = narrow(options.max_length.value_or(infinity) / facts.length_unit);
    p.maxStepNum = options.max_steps.value_or(10'000'000);
    return p;
  }
  if (options.time_step) p.fixedTimeStep = local_time_step(*options.time_step, facts);
  // A little over, so that the chords of a curved line add up to two diagonals too.
  // A line that winds on a torus may go a long way from one crossing to the next.
  const double usual =
      (options.max_crossings ? 20.0 * (*options.max_crossings + 1.0) : 2.02) * facts.diagonal;
  const double length =
      options.max_length.value_or(options.max_steps || options.max_time ? infinity : usual);
  const double fastest =
      std::numbers::sqrt3 * facts.largest_component * facts.speed_unit * facts.pace;
  const double in_time = options.max_time ? *options.max_time * fastest : usual;
  p.maxLength = narrow(length / facts.length_unit);
  p.maxStepNum = options.max_steps.value_or(ample_steps(
      p, (std::isinf(p.maxLength) ? std::max(usual, in_time) : length) / facts.length_unit, facts));
  return p;
}

GenerationParameters lower(GenerationParameters p, const Geometry& geometry) {
  const GeometryFacts facts = geometry.facts();
  set_box(p, geometry.to_kernel({{p.minX, p.minY, p.minZ}, {p.maxX, p.maxY, p.maxZ}}, {}));
  if (p.fixedTimeStep > 0) p.fixedTimeStep = local_time_step(p.fixedTimeStep, facts);
  p.maxLength = narrow(p.maxLength / facts.length_unit);
  return p;
}

}  // namespace detail
}  // namespace clabi
