#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace clabi::detail {

/// One call that a Worker is to make.
class Task {
 public:
  using Work = std::function<void(Task&)>;
  Task(Work work, std::thread::id runner) : work_(std::move(work)), runner_(runner) {}

  /// Does nothing if another call has taken the work.
  void run();
  /// Work that has not begun ends now. Running work must look at is_cancelled().
  void cancel();
  bool is_cancelled() const { return is_cancelled_; }
  bool has_ended() const { return has_ended_; }

  /// Waits for the task. Returns false at once if the caller is the thread that runs it.
  bool await();
  /// What the work threw. It may be read once the task has ended.
  const std::exception_ptr& error() const { return error_; }

  std::atomic<double> progress = 0;

 private:
  Work take_work();
  void end(Work work, std::exception_ptr error);

  std::mutex mutex_;
  std::condition_variable ended_;
  Work work_;
  std::thread::id runner_;
  std::exception_ptr error_;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<bool> has_ended_ = false;
};

/// A thread that runs tasks in order. Its destructor cancels them.
class Worker {
 public:
  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  std::shared_ptr<Task> add(Task::Work work);
  /// Waits for every task. Returns false at once if the caller is one of them.
  bool await();

 private:
  /// The thread shares the backlog, because a task may destroy the Worker.
  struct Backlog {
    std::mutex mutex;
    std::condition_variable changed;
    /// The first task may be running.
    std::deque<std::shared_ptr<Task>> tasks;
    bool is_closed = false;
  };
  static void serve(const std::shared_ptr<Backlog>& backlog);

  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  std::thread thread_;
};

}  // namespace clabi::detail
