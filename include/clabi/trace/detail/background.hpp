#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "clabi/trace/options.hpp"

namespace clabi::detail {

class Task;
class Worker;
struct TracerState;

/// The untyped core of a Pending.
class Ticket {
 public:
  Ticket() = default;
  explicit Ticket(std::shared_ptr<Task> task) : task_(std::move(task)) {}
  Ticket(Ticket&& other) noexcept = default;
  Ticket& operator=(Ticket&& other) noexcept;
  ~Ticket();

  bool is_done() const;
  double progress() const;
  void cancel() const;
  void wait() const;

 private:
  std::shared_ptr<Task> task_;
};

/// A Tracer's state, which its caller and its background thread take turns to use.
class StateInTurns {
 public:
  using Work = std::function<void(const std::shared_ptr<TracerState>&, const TraceOptions&)>;

  explicit StateInTurns(std::shared_ptr<TracerState> state) : state_(std::move(state)) {}

  /// Both wait until all that was started has ended.
  TracerState& operator*() const;
  TracerState* operator->() const { return &**this; }
  /// For what no trace changes.
  const TracerState& peek() const;

  /// `work` runs after all that was started before, with `options` hooked to the ticket.
  Ticket start(const TraceOptions& options, Work work);

 private:
  std::shared_ptr<TracerState> state_;
  std::shared_ptr<Worker> worker_;
};

}  // namespace clabi::detail
