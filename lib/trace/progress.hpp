#pragma once

#include <algorithm>

#include "trace/job.hpp"

namespace clabi::detail {

/// Calls a job's hooks.
class Progress {
 public:
  Progress(const Job& job, std::size_t seeds) : job_(job), seeds_(static_cast<double>(seeds)) {}

  /// For BatchTracer::trace. Throws Cancelled if the job says so.
  auto within_batch(std::size_t seeds) {
    return [this, seeds](double part) {
      heed_cancel(job_.is_cancelled);
      // A batch that did not fit starts again.
      told_ = std::max(told_, (done_ + part * static_cast<double>(seeds)) / seeds_);
      if (job_.on_progress) job_.on_progress(std::min(told_, 0.999));
    };
  }

  void end_batch(std::size_t seeds) { done_ += static_cast<double>(seeds); }

  void end() const {
    if (job_.on_progress) job_.on_progress(1);
  }

 private:
  const Job& job_;
  double seeds_;
  double done_ = 0;
  double told_ = 0;
};

}  // namespace clabi::detail
