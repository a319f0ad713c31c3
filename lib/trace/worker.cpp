#include "trace/worker.hpp"

#include <system_error>
#include <utility>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {

Task::Work Task::take_work() {
  const std::lock_guard lock(mutex_);
  if (work_) runner_ = std::this_thread::get_id();
  return std::exchange(work_, nullptr);
}

void Task::end(Work work, std::exception_ptr error) {
  // The caller's hooks are destroyed before a waiter wakes, and outside the lock.
  work = nullptr;
  const std::lock_guard lock(mutex_);
  error_ = std::move(error);
  has_ended_ = true;
  ended_.notify_all();
}

void Task::run() {
  Work work = take_work();
  if (!work) return;
  std::exception_ptr error;
  try {
    work(*this);
  } catch (...) {
    error = std::current_exception();
  }
  end(std::move(work), std::move(error));
}

void Task::cancel() {
  is_cancelled_ = true;
  if (Work work = take_work())
    end(std::move(work), std::make_exception_ptr(Cancelled("tracing was cancelled")));
}

bool Task::await() {
  std::unique_lock lock(mutex_);
  if (std::this_thread::get_id() != runner_) ended_.wait(lock, [&] { return has_ended(); });
  return has_ended();
}

Worker::Worker() {
  try {
    thread_ = std::thread(serve, backlog_);
  } catch (const std::system_error& error) {
    throw SystemError(system_failure("cannot start a thread to trace on", error.code()));
  }
}

Worker::~Worker() {
  std::unique_lock lock(backlog_->mutex);
  backlog_->is_closed = true;
  backlog_->changed.notify_all();
  const std::deque<std::shared_ptr<Task>> tasks = backlog_->tasks;
  lock.unlock();
  // The last task is cancelled first, so that none begins when the one before it stops.
  for (std::size_t i = tasks.size(); i-- > 0;) tasks[i]->cancel();
  std::this_thread::get_id() == thread_.get_id() ? thread_.detach() : thread_.join();
}

std::shared_ptr<Task> Worker::add(Task::Work work) {
  auto task = std::make_shared<Task>(std::move(work), thread_.get_id());
  const std::lock_guard lock(backlog_->mutex);
  backlog_->tasks.push_back(task);
  backlog_->changed.notify_all();
  return task;
}

bool Worker::await() {
  if (std::this_thread::get_id() == thread_.get_id()) return false;
  std::unique_lock lock(backlog_->mutex);
  backlog_->changed.wait(lock, [&] { return backlog_->tasks.empty(); });
  return true;
}

void Worker::serve(const std::shared_ptr<Backlog>& backlog) {
  std::unique_lock lock(backlog->mutex);
  while (true) {
    backlog->changed.wait(lock, [&] { return backlog->is_closed || !backlog->tasks.empty(); });
    if (backlog->tasks.empty()) return;
    const std::shared_ptr<Task> task = backlog->tasks.front();
    lock.unlock();
    task->run();
    lock.lock();
    backlog->tasks.pop_front();
    backlog->changed.notify_all();
  }
}

}  // namespace clabi::detail
