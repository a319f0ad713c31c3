#include "trace/team/team.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clabi/error.hpp"
#include "field/join_lines.hpp"
#include "support/parallel.hpp"
#include "trace/team/adds_speed.hpp"
#include "trace/team/threads.hpp"
#include "trace/tracer_state.hpp"

namespace clabi::detail {
namespace {

std::string name_of_device(const TracerState& state) {
  return state.batches.queue().device().description();
}

Teammate worker_for(TracerState& state, std::span<const Point> seeds, Job job) {
  const Appetite appetite{state.batches.schedule().busy_lines, state.batch_bytes(job)};
  return {
      appetite, [&state, seeds, job = std::move(job)](SeedRun run, const RunLink& link) mutable {
        job.on_progress = link.on_progress;
        job.is_cancelled = link.is_cancelled;
        try {
          state.for_each_batch(seeds.subspan(run.first, run.count), job, [&](std::size_t count) {
            Streamlines batch = link.spare();
            state.append_batch(state.ready(batch, job), count, count, job);
            link.deliver(std::move(batch));
          });
        } catch (const DeviceError& error) {
          throw DeviceError(fmt::format("on {}: {}", name_of_device(state), error.what()));
        }
      }};
}

}  // namespace

const Device& Team::leader_of(std::span<const Device> devices) {
  if (devices.empty()) throw InputError("a Tracer was given no device; Device::all() lists them");
  return devices.front();
}

void Team::enlist(std::span<const Device> others, const VectorField& field,
                  const DeviceLimits& limits) {
  std::vector<DeviceInfo> all{first_.batches.queue().device().info()};
  for (const Device& device : others) all.push_back(device.info());
  for (const Device& device : others) {
    if (adds_speed(device.info(), all)) helpers_.emplace_back(device, field, limits);
  }
}

std::vector<Device> Team::devices() const {
  std::vector<Device> all{first_.batches.queue().device()};
  for (const Tracer& helper : helpers_) all.push_back(helper.device());
  return all;
}

TracerState& Team::member(std::size_t index) {
  return index == 0 ? first_ : TracerState::of(helpers_[index - 1]);
}

void Team::set_field(const VectorField& field) {
  first_.batches.set_field(LocalFrame(field));
  for (Tracer& helper : helpers_) helper.set_field(field);
}

void Team::prepare(const TraceOptions& options) {
  jobs_for(without_hooks(options), options.on_note);
}

std::vector<Job> Team::jobs_for(const TraceOptions& options,
                                const decltype(options.on_note)& on_note) {
  std::vector<Job> jobs{make_job(options, first_.batches.field())};
  for (Tracer& helper : helpers_)
    jobs.push_back(make_job(without_hooks(options), TracerState::of(helper).batches.field()));
  std::vector<std::string> failures(jobs.size());
  run_in_parallel(jobs.size(), [&](std::size_t i) {
    try {
      member(i).warm_up(jobs[i]);
    } catch (const Error& error) {
      if (i == 0) throw;
      failures[i] = fmt::format("{} is left out: {}", name_of_device(member(i)), error.what());
    }
  });
  for (auto i = std::ssize(helpers_); i > 0; --i) {
    const std::string& failure = failures[static_cast<std::size_t>(i)];
    if (failure.empty()) continue;
    jobs.erase(jobs.begin() + i);
    helpers_.erase(helpers_.begin() + i - 1);
    if (on_note) on_note(failure);
  }
  return jobs;
}

bool Team::is_job_for_one(std::size_t seed_count, const TraceOptions& options) const {
  if (helpers_.empty()) return true;
  if (seed_count > first_.batches.schedule().busy_lines) return false;
  if (options.on_note)
    options.on_note(
        fmt::format("the seeds are too few to share, so {} traces all", name_of_device(first_)));
  return true;
}

void Team::trace(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options) {
  if (is_job_for_one(seeds.size(), options))
    return first_.trace(sink, seeds, make_job(options, first_.batches.field()));
  const auto& note = options.on_note;
  const std::vector<Job> jobs = jobs_for(options, note);
  std::vector<Teammate> workers;
  for (std::size_t i = 0; i < jobs.size(); ++i)
    workers.push_back(worker_for(member(i), seeds, jobs[i]));
  const std::vector<std::size_t> shares =
      trace_on_threads(workers, seeds.size(), sink, {jobs[0].on_progress, jobs[0].is_cancelled});
  for (std::size_t i = 0; note && i < shares.size(); ++i) {
    note(fmt::format("device {} of {} traced {} seeds, or {:.0f}%: {}", i + 1, shares.size(),
                     shares[i],
                     100 * static_cast<double>(shares[i]) / static_cast<double>(seeds.size()),
                     name_of_device(member(i))));
  }
}

void Team::trace(Streamlines& lines, std::span<const Point> seeds, const TraceOptions& options) {
  if (is_job_for_one(seeds.size(), options))
    return first_.trace(lines, seeds, make_job(options, first_.batches.field()));
  LineJoiner joiner(std::exchange(lines, {}));
  trace(joiner, seeds, options);
  lines = joiner.take();
}

}  // namespace clabi::detail
