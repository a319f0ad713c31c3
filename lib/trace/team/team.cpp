#include "trace/team/team.hpp"

#include <optional>
#include <utility>

#include "clabi/error.hpp"
#include "field/lines/join_lines.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "trace/team/adds_speed.hpp"
#include "trace/team/threads.hpp"

namespace clabi::detail {
namespace {

Teammate teammate_for(DeviceTracer& tracer, SeedSpan seeds, Job job) {
  const BatchSize size{tracer.batches().schedule().busy_lines, tracer.batch_bytes(job)};
  return {
      size, [&tracer, seeds, job = std::move(job)](SeedRun run, const RunLink& link) mutable {
        job.on_progress = link.on_progress;
        job.is_cancelled = link.is_cancelled;
        try {
          tracer.trace(seeds.subspan(run.first, run.count), job, link.spare, link.deliver);
        } catch (const DeviceError& error) {
          throw DeviceError(phrase("on {}: {}", tracer.device().description(), error.message()));
        }
      }};
}

}  // namespace

void Team::enlist(std::span<const Device> others, const VectorField& field,
                  const DeviceLimits& limits) {
  std::vector<DeviceInfo> all{leader_.device().info()};
  for (const Device& device : others) all.push_back(device.info());
  for (const Device& device : others) {
    if (adds_speed(device.info(), all))
      helpers_.push_back(std::make_unique<DeviceTracer>(Queue(device), field, limits));
  }
}

std::vector<Device> Team::devices() const {
  std::vector<Device> all{leader_.device()};
  for (const auto& helper : helpers_) all.push_back(helper->device());
  return all;
}

std::size_t Team::take_not_followed(const TraceOptions& options) {
  // Only fixed steps give up, and asking the devices takes time.
  if (!options.step && !(options.min_step && options.min_step >= options.max_step.value_or(1)))
    return 0;
  std::size_t count = leader_.take_not_followed();
  for (const auto& helper : helpers_) count += helper->take_not_followed();
  return count;
}

void Team::set_field(const VectorField& field) {
  leader_.set_field(field);
  for (const auto& helper : helpers_) helper->set_field(field);
}

void Team::prepare(const TraceOptions& options) { jobs_for(without_hooks(options), options); }

std::vector<Job> Team::jobs_for(const TraceOptions& options, const TraceOptions& listener) {
  std::vector<Job> jobs{leader_.job_for(options)};
  for (const auto& helper : helpers_) jobs.push_back(helper->job_for(without_hooks(options)));
  std::vector<std::optional<Message>> failures(jobs.size());
  run_in_parallel(jobs.size(), [&](std::size_t i) {
    try {
      member(i).warm_up(jobs[i]);
    } catch (const Error& error) {
      if (i == 0) throw;
      failures[i] = note("device_left_out", "{} is left out: {}", member(i).device().description(),
                         error.message());
    }
  });
  for (auto i = std::ssize(helpers_); i > 0; --i) {
    const std::optional<Message>& why = failures[static_cast<std::size_t>(i)];
    if (!why) continue;
    jobs.erase(jobs.begin() + i);
    helpers_.erase(helpers_.begin() + i - 1);
    tell(listener, *why);
  }
  return jobs;
}

bool Team::is_job_for_one(std::size_t seed_count, const TraceOptions& options) const {
  if (helpers_.empty()) return true;
  if (seed_count > leader_.batches().schedule().busy_lines) return false;
  tell(options, note("device_share", "the seeds are too few to share, so {} traces all",
                     leader_.device().description()));
  return true;
}

void Team::trace(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options) {
  if (is_job_for_one(seeds.size(), options))
    return leader_.trace(sink, with_release_times(seeds, options), leader_.job_for(options));
  const std::vector<Job> jobs = jobs_for(options, options);
  std::vector<Teammate> teammates;
  for (std::size_t i = 0; i < jobs.size(); ++i)
    teammates.push_back(teammate_for(member(i), with_release_times(seeds, options), jobs[i]));
  const std::vector<std::size_t> shares =
      trace_on_threads(teammates, seeds.size(), sink, {options.on_progress, options.is_cancelled});
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double percent = 100 * static_cast<double>(shares[i]) / static_cast<double>(seeds.size());
    tell(options, note("device_share", "device {} of {} traced {} seeds, or {:.0f}%: {}", i + 1,
                       shares.size(), shares[i], percent, member(i).device().description()));
  }
}

void Team::trace(Streamlines& lines, std::span<const Point> seeds, const TraceOptions& options) {
  if (is_job_for_one(seeds.size(), options))
    return leader_.trace(lines, with_release_times(seeds, options), leader_.job_for(options));
  LineJoiner joiner(std::exchange(lines, {}));
  trace(joiner, seeds, options);
  lines = joiner.take();
}

}  // namespace clabi::detail
