#include "mpi/run_tracer.hpp"

#include <utility>

#include <algorithm>

#include "clabi/error.hpp"
#include "mpi/failure.hpp"
#include "mpi/seed_order.hpp"
#include "trace/tracer_access.hpp"

namespace clabi::mpi::detail {
namespace {

/// Gives each batch of a run the numbers of its seeds.
class Numberer : public LineSink {
 public:
  Numberer(PieceSink& sink, std::span<const std::uint64_t> numbers)
      : sink_(sink), numbers_(numbers) {}

  void write(const Streamlines& lines) override {
    sink_.write(lines, numbers_.first(lines.size()));
    numbers_ = numbers_.subspan(lines.size());
  }

 private:
  PieceSink& sink_;
  std::span<const std::uint64_t> numbers_;
};

}  // namespace

RunTracer::RunTracer(PieceSink& sink, Tracer& tracer, std::span<const Point> seeds,
                     const TraceOptions& options)
    : sink_(sink), tracer_(tracer), seeds_(seeds), order_(morton_order(seeds)), options_(options) {}

void RunTracer::trace(Run run) {
  const auto numbers = std::span(std::as_const(order_)).subspan(run.begin, run.size());
  std::vector<Point> seeds;
  seeds.reserve(numbers.size());
  for (const std::uint64_t number : numbers) seeds.push_back(seeds_[number]);
  TraceOptions options = clabi::detail::without_hooks(options_);
  if (!options.release_times.empty()) {
    options.release_times.resize(numbers.size());
    std::ranges::transform(numbers, options.release_times.begin(),
                           [&](std::uint64_t number) { return options_.release_times[number]; });
    // A run of no seeds has no times, and must not be judged as if it started at the first one.
    if (numbers.empty()) options.start_time = options_.release_times.front();
  }
  options.is_cancelled = [this] { return is_stopping_.load(); };
  options.on_message = [this](const Message& message) { new_messages_.push_back(message); };
  Numberer numberer(sink_, numbers);
  clabi::detail::TracerAccess::team(tracer_).trace(numberer, seeds, options);
}

void RunTracer::start(Run run) {
  if (failure_) return;
  failure_ =
      failure_of([&] { running_ = std::async(std::launch::async, [=, this] { trace(run); }); });
}

void RunTracer::attend(std::chrono::microseconds moment, double part) {
  if (failure_) return;
  failure_ = failure_of([&] {
    if (is_busy() && running_.wait_for(moment) == std::future_status::ready) {
      running_.get();
      for (const Message& message : std::exchange(new_messages_, {})) messages_.pass_on(message);
    }
    call_hooks(part);
  });
}

void RunTracer::call_hooks(double part) {
  clabi::detail::heed_cancel(options_.is_cancelled);
  if (options_.on_progress && part > told_part_) options_.on_progress(told_part_ = part);
}

void RunTracer::stop() {
  is_stopping_ = true;
  if (is_busy()) std::exchange(running_, {}).wait();
}

}  // namespace clabi::mpi::detail
