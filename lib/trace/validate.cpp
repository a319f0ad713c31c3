#include "trace/validate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

// A step below a float's resolution in a cell would not move a line.
constexpr float least_step = 1e-6F;
constexpr float greatest_step = 1e6F;
constexpr std::size_t longest_axis = std::size_t{1} << 23U;

/// `name` is an Option or a Message, or the name of a member of the kernel's own structs.
template <class Name, class Number, class Rule>
void require(bool holds, const Name& name, Number value, const Rule& rule) {
  if (!holds)
    throw InputError(failure("invalid_option", "{} is {}; it must be {}", name, value, rule));
}

template <class Name, class Number>
void require_step(const Name& name, Number step) {
  const auto rounded = static_cast<float>(step);
  require(rounded >= least_step && rounded <= greatest_step, name, step, "from 1e-6 to 1e6 cells");
}

template <class Name, class Number>
void require_positive(const Name& name, Number value) {
  require(value > 0 && std::isfinite(value), name, value, "a finite number above 0");
}

template <class Name, class Number>
void require_not_negative(const Name& name, Number value) {
  require(value >= 0, name, value, "0 or more");
}

template <class LowName, class HighName, class Number>
void require_order(const LowName& low_name, Number low, const HighName& high_name, Number high) {
  require(low <= high, low_name, low, phrase("at most {}, which is {}", high_name, high));
}

void validate_axis(char axis, float origin, std::uint32_t first, std::uint32_t last, float spacing,
                   float reciprocal) {
  const auto named = [&](const char* name) { return fmt::format("{}{}", name, axis); };
  require(std::isfinite(origin), named("origin"), origin, "a finite number");
  require_order(named("extentMin"), first, named("extentMax"), last);
  require(last < longest_axis, named("extentMax"), last, fmt::format("below {}", longest_axis));
  require_positive(named("spacing"), spacing);
  require(std::abs(reciprocal * spacing - 1) < 1e-5F, named("reciprocalSpacing"), reciprocal,
          "1 / spacing, which clabi::with_reciprocals fills in");
}

}  // namespace

void validate(const TraceOptions& options) {
  const bool adaptive = options.tolerance || options.min_step || options.max_step;
  if ((options.step && options.time_step) || (adaptive && (options.step || options.time_step))) {
    throw InputError(failure("invalid_option",
                             "choose one way of stepping: adaptive ({}, {}, {}), {} or {}",
                             Option{"tolerance"}, Option{"min_step"}, Option{"max_step"},
                             Option{"step"}, Option{"time_step"}));
  }
  if (options.tolerance) require_positive(Option{"tolerance"}, *options.tolerance);
  if (options.min_step) require_step(Option{"min_step"}, *options.min_step);
  if (options.max_step) require_step(Option{"max_step"}, *options.max_step);
  if (options.min_step && options.max_step) {
    require_order(Option{"min_step"}, *options.min_step, Option{"max_step"}, *options.max_step);
  }
  if (options.step) require_step(Option{"step"}, *options.step);
  if (options.time_step) require_positive(Option{"time_step"}, *options.time_step);
  if (options.max_length) require_not_negative(Option{"max_length"}, *options.max_length);
  if (options.max_time) require_not_negative(Option{"max_time"}, *options.max_time);
  if (options.release_every) require_positive(Option{"release_every"}, *options.release_every);
  if (options.record_every) require_positive(Option{"record_every"}, *options.record_every);
  require_not_negative(Option{"min_speed"}, options.min_speed);
  for (std::size_t axis = 0; axis < 3 && options.bounds; ++axis) {
    const char name = "xyz"[axis];
    require_order(phrase("the least {} of {}", name, Option{"bounds"}), options.bounds->min[axis],
                  "the greatest", options.bounds->max[axis]);
  }
}

void validate(const GenerationParameters& p) {
  require_order("minX", p.minX, "maxX", p.maxX);
  require_order("minY", p.minY, "maxY", p.maxY);
  require_order("minZ", p.minZ, "maxZ", p.maxZ);
  require_not_negative("maxLength", p.maxLength);
  require_not_negative("terminationSpeed", p.terminationSpeed);
  if (p.fixedTimeStep != 0) {
    require_positive("fixedTimeStep", p.fixedTimeStep);
    return;
  }
  require_step("initStepSize", p.initStepSize);
  require_step("minStepSize", p.minStepSize);
  require_step("maxStepSize", p.maxStepSize);
  require_order("minStepSize", p.minStepSize, "initStepSize", p.initStepSize);
  require_order("initStepSize", p.initStepSize, "maxStepSize", p.maxStepSize);
  if (p.minStepSize == p.maxStepSize) return;
  require_positive("adaptiveUpBound", p.adaptiveUpBound);
  require_not_negative("adaptiveLowBound", p.adaptiveLowBound);
  require_order("adaptiveLowBound", p.adaptiveLowBound, "adaptiveUpBound", p.adaptiveUpBound);
}

void validate(const UniformGridInfo& g) {
  validate_axis('X', g.originX, g.extentMinX, g.extentMaxX, g.spacingX, g.reciprocalSpacingX);
  validate_axis('Y', g.originY, g.extentMinY, g.extentMaxY, g.spacingY, g.reciprocalSpacingY);
  validate_axis('Z', g.originZ, g.extentMinZ, g.extentMaxZ, g.spacingZ, g.reciprocalSpacingZ);
  check_sample_counts({g.extentMaxX - g.extentMinX + 1, g.extentMaxY - g.extentMinY + 1,
                       g.extentMaxZ - g.extentMinZ + 1});
  const auto [least, most] = std::minmax({g.spacingX, g.spacingY, g.spacingZ});
  check_aspect(least, most);
}

void refuse_cutting_bounds(const Box& bounds, const Box& whole) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (bounds.min[axis] <= whole.min[axis] && bounds.max[axis] >= whole.max[axis]) continue;
    throw InputError(failure("invalid_option",
                             "{} cannot cut this curved grid; end its lines with {} instead",
                             Option{"bounds"}, Option{"stop_at"}));
  }
}

void check_sample_counts(const std::array<std::size_t, 3>& samples) {
  if (std::ranges::max(samples) > longest_axis) {
    throw InputError(fmt::format(
        "a field of {} vectors is too large; the limit is {} along an axis, so crop or coarsen it",
        fmt::join(samples, " x "), longest_axis));
  }
}

void check_aspect(double least, double most) {
  if (most > 1e12 * least) {
    throw InputError(fmt::format(
        "the spacings {} and {} differ by more than a factor of 1e12; give all axes in one unit",
        least, most));
  }
}

}  // namespace clabi::detail
