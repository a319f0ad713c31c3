#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "clabi/trace/options.hpp"

namespace clabi::detail {

class Task;
class Team;
class Worker;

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

/// A Tracer's devices, which its caller and its background thread take turns to use.
class SharedTeam {
 public:
  using Work = std::function<void(const std::shared_ptr<Team>&, const TraceOptions&)>;

  explicit SharedTeam(std::shared_ptr<Team> team) : team_(std::move(team)) {}

  /// Both wait until all that was started has ended.
  Team& operator*() const;
  Team* operator->() const { return &**this; }
  /// Does not wait, so it is only for what no trace changes.
  const Team& peek() const;

  /// `work` runs after all that was started before, with `options` hooked to the ticket.
  Ticket start(const TraceOptions& options, Work work);

 private:
  std::shared_ptr<Team> team_;
  std::shared_ptr<Worker> worker_;
};

}  // namespace clabi::detail
