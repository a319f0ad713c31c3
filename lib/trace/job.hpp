#pragma once

#include <functional>
#include <vector>

#include "clabi/trace/options.hpp"
#include "trace/attributes.hpp"
#include "trace/kernels.hpp"
#include "trace/local_frame.hpp"

namespace clabi::detail {

/// One call's wishes, checked and in the kernels' terms.
struct Job {
  std::size_t halves_per_seed() const { return direction == Direction::both ? 2 : 1; }

  GenerationParameters parameters{};
  Direction direction = Direction::both;
  Variant variant;
  Periods periods{};
  FieldInfo info{};
  std::vector<WantedAttribute> attributes;
  std::function<void(double)> on_progress;
  std::function<bool()> is_cancelled;
};

/// Tells options.on_note of the choices that it makes.
Job make_job(const TraceOptions& options, const LocalFrame& frame);
Job make_job(const GenerationParameters& parameters, Direction direction, const LocalFrame& frame);

}  // namespace clabi::detail
