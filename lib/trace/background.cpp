// Tracing on a thread of the tracer's own.

#include "clabi/trace/detail/background.hpp"

#include "clabi/error.hpp"
#include "clabi/trace/tracer.hpp"
#include "trace/team/team.hpp"
#include "trace/worker.hpp"

namespace clabi {
namespace detail {
namespace {

[[noreturn]] void refuse_wait_in_hook() {
  throw InputError(
      "a hook of a background trace cannot use its Tracer or wait for its traces; do that on "
      "another thread");
}

TraceOptions hooked_to(Task& task, const TraceOptions& given) {
  TraceOptions options = given;
  options.is_cancelled = [&] {
    return task.is_cancelled() || (given.is_cancelled && given.is_cancelled());
  };
  options.on_progress = [&](double part) {
    task.progress = part;
    if (given.on_progress) given.on_progress(part);
  };
  return options;
}

}  // namespace

Ticket& Ticket::operator=(Ticket&& other) noexcept {
  Ticket dropped(std::move(other));
  task_.swap(dropped.task_);
  return *this;
}

Ticket::~Ticket() {
  if (!task_) return;
  task_->cancel();
  task_->await();
}

bool Ticket::is_done() const { return task_ && task_->has_ended(); }
double Ticket::progress() const { return task_ ? task_->progress.load() : 0; }

void Ticket::cancel() const {
  if (task_) task_->cancel();
}

void Ticket::wait() const {
  if (!task_) throw InputError("this Pending holds no trace; get one from Tracer::start");
  if (!task_->await()) refuse_wait_in_hook();
  if (task_->error()) std::rethrow_exception(task_->error());
}

const Team& SharedTeam::peek() const {
  if (!team_) throw InputError("this Tracer was moved from; use the one that it was moved to");
  return *team_;
}

Team& SharedTeam::operator*() const {
  peek();
  if (worker_ && !worker_->await()) refuse_wait_in_hook();
  team_->leader().await_packing();
  return *team_;
}

Ticket SharedTeam::start(const TraceOptions& options, Work work) {
  peek();
  if (!worker_) worker_ = std::make_shared<Worker>();
  return Ticket(worker_->add([team = team_, options, work = std::move(work)](Task& task) {
    work(team, hooked_to(task, options));
  }));
}

}  // namespace detail

template <class Lines>
Pending<Lines> Tracer::start_filling(Lines lines, std::span<const Point> seeds,
                                     const TraceOptions& options) {
  auto result = std::make_shared<Lines>(std::move(lines));
  auto work = [result, kept = std::vector(seeds.begin(), seeds.end())](
                  const std::shared_ptr<detail::Team>& team, const TraceOptions& hooked) {
    Tracer(team).trace_into(*result, kept, hooked);
    team->leader().await_packing();
  };
  return {team_.start(options, std::move(work)), result};
}

Pending<Streamlines> Tracer::start(std::span<const Point> seeds, const TraceOptions& options) {
  return start_filling(Streamlines(), seeds, options);
}

Pending<DeviceStreamlines> Tracer::start_into(DeviceStreamlines lines, std::span<const Point> seeds,
                                              const TraceOptions& options) {
  return start_filling(std::move(lines), seeds, options);
}

}  // namespace clabi
