#pragma once

#include <algorithm>

#include "trace/job.hpp"

namespace clabi::detail {

/// The hooks through which a caller follows a trace and stops it.
struct Hooks {
  std::function<void(double)> on_progress{};
  std::function<bool()> is_cancelled{};
};

/// Calls the hooks of one trace. The part that it reports never falls, and is 1 only at the end.
class Progress {
 public:
  /// `hooked` is a Job, TraceOptions or Hooks, and must outlive this. `seeds` is for batches.
  template <class Hooked>
  explicit Progress(const Hooked& hooked, std::size_t seeds = 0)
      : on_progress_(hooked.on_progress),
        is_cancelled_(hooked.is_cancelled),
        seeds_(static_cast<double>(seeds)) {}

  /// Throws Cancelled if the caller says so.
  void report(double part) {
    heed_cancel(is_cancelled_);
    told_ = std::max(told_, part);
    if (on_progress_) on_progress_(std::min(told_, 0.999));
  }

  /// Returns what BatchTracer::trace calls with the part that is done of a batch of `seeds`.
  auto within_batch(std::size_t seeds) {
    return [this, seeds](double part) {
      report((done_ + part * static_cast<double>(seeds)) / seeds_);
    };
  }

  void end_batch(std::size_t seeds) { done_ += static_cast<double>(seeds); }

  void end() const {
    if (on_progress_) on_progress_(1);
  }

 private:
  const std::function<void(double)>& on_progress_;
  const std::function<bool()>& is_cancelled_;
  double seeds_;
  double done_ = 0;
  double told_ = 0;
};

}  // namespace clabi::detail
