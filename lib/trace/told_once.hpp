#pragma once

#include <algorithm>
#include <vector>

#include "clabi/trace/options.hpp"
#include "support/message.hpp"

namespace clabi::detail {

/// Passes messages on to the caller's hooks, for a job of many traces that would each say the same.
class ToldOnce {
 public:
  /// `listener` must outlive this.
  explicit ToldOnce(const TraceOptions& listener) : listener_(listener) {}

  void pass_on(const Message& message) {
    if (std::ranges::count(told_, message) > 0) return;
    told_.push_back(message);
    tell(listener_, message);
  }

 private:
  const TraceOptions& listener_;
  std::vector<Message> told_;
};

}  // namespace clabi::detail
