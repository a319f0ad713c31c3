#pragma once

#include <array>
#include <cstddef>

#include "clabi/trace/options.hpp"
#include "clabi/trace/parameters.hpp"

namespace clabi::detail {

// Each throws InputError with the name of what is wrong.

void validate(const TraceOptions& options);
void validate(const GenerationParameters& parameters);
void validate(const UniformGridInfo& grid);

/// For a geometry that cannot end lines on a box, unless that holds its `whole` field.
void refuse_cutting_bounds(const Box& bounds, const Box& whole);

/// The kernel counts cells in floats and stored vectors in ints.
void check_sample_counts(const std::array<std::size_t, 3>& samples);
/// The kernel squares the ratios of the spacings.
void check_aspect(double least, double most);

}  // namespace clabi::detail
