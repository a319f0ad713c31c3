#pragma once

#include <memory>
#include <utility>

#include "clabi/trace/detail/background.hpp"

namespace clabi {

/// A trace in the background. Dropping or replacing it cancels the trace and waits for it to stop,
/// after which no hook runs and no buffer is written. Any thread may use it, and it may outlive its
/// Tracer.
template <class Lines>
class [[nodiscard]] Pending {
 public:
  /// An empty handle, which is never done.
  Pending() = default;
  explicit operator bool() const { return lines_ != nullptr; }

  /// Whether get() would return without waiting.
  bool is_done() const { return ticket_.is_done(); }
  /// The fraction that is done, which rises to 1.
  double progress() const { return ticket_.progress(); }
  /// Asks the trace to stop between two launches, and returns at once.
  void cancel() const { ticket_.cancel(); }

  /// Waits for the lines, or throws what the trace threw, such as Cancelled.
  Lines get() const {
    ticket_.wait();
    return *lines_;
  }

 private:
  friend class Tracer;
  Pending(detail::Ticket ticket, std::shared_ptr<const Lines> lines)
      : ticket_(std::move(ticket)), lines_(std::move(lines)) {}

  detail::Ticket ticket_;
  std::shared_ptr<const Lines> lines_;
};

}  // namespace clabi
