#include "bench/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "clabi/error.hpp"
#include "common/stopwatch.hpp"
#include "support/platform/program/resources.hpp"
#include "trace/tracer_access.hpp"

namespace clabi::tools {
namespace {

constexpr double driver_bytes = 200e6;

struct Memory {
  double before;
  double peak;
};

/// It samples, because the system's own peak is that of all the workloads so far.
template <class Work>
Memory watch_memory(const Work& work) {
  // Or the work would reuse, unseen, what earlier ones freed.
  release_freed_memory();
  const std::uint64_t before = resident_bytes();
  std::uint64_t peak = before;
  auto working = std::async(std::launch::async, work);
  while (working.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
    peak = std::max(peak, resident_bytes());
  working.get();
  return {static_cast<double>(before), static_cast<double>(std::max(peak, resident_bytes()))};
}

Tracer tracer_in(Room room, const Device& device, const VectorField& field) {
  if (room == Room::all) return {device, field};
  detail::Schedule schedule = detail::Schedule::best_for(device.info());
  if (room == Room::quarter_of_field) schedule.least_line_bytes = device.info().memory / 2;
  const auto [nx, ny, nz] = field.shape();
  const std::size_t limit = nx * ny * nz * (schedule.copies_field() ? 4 : 3) * sizeof(float) / 4;
  return detail::TracerAccess::make(Queue(device), detail::geometry_of(field), schedule,
                                    {.memory = limit});
}

class Job {
 public:
  Job(const Device& device, const VectorField& field, const Workload& workload)
      : workload_(workload), tracer_(tracer_in(workload.room, device, field)) {}

  /// Returns the seconds that it took.
  double run(std::span<const Point> seeds) {
    if (workload_.destination == Destination::new_result) on_host_ = {};
    Stopwatch watch;
    if (workload_.destination == Destination::device_memory) {
      tracer_.trace_into(on_device_, seeds, workload_.options);
    } else {
      tracer_.trace_into(on_host_, seeds, workload_.options);
    }
    return watch.lap();
  }

  void count_work(Measurement& m) const {
    std::vector<LineSummary> summaries(on_host_.summaries().begin(), on_host_.summaries().end());
    if (workload_.destination == Destination::device_memory) {
      summaries = on_device_.summaries.read();
      summaries.resize(on_device_.line_count);
    }
    for (const LineSummary& summary : summaries) m.steps += summary.steps;
    m.points = on_device_.point_count + on_host_.points().size();
    const std::size_t lines = workload_.seeds;
    const bool as_asked =
        workload_.options.ends_only ? m.points <= 2 * lines : m.points == m.steps + lines;
    if (summaries.size() == lines && as_asked) return;
    throw DeviceError(fmt::format("{} seeds gave {} lines with {} steps and {} points", lines,
                                  summaries.size(), m.steps, m.points));
  }

  /// The lines on the device are not read, since the same seeds give the same lines here.
  double length_of_lines(std::span<const Point> seeds) {
    on_device_ = {};
    if (on_host_.size() == 0) tracer_.trace_into(on_host_, seeds, workload_.options);
    double length = 0;
    for (std::size_t i = 0; i < on_host_.size(); ++i) {
      const std::vector<Point> line = on_host_.world_line(i);
      for (std::size_t k = 1; k < line.size(); ++k) {
        const Point& last = line[k - 1];
        length += std::hypot(line[k][0] - last[0], line[k][1] - last[1], line[k][2] - last[2]);
      }
    }
    return length;
  }

 private:
  const Workload& workload_;
  Tracer tracer_;
  Streamlines on_host_;
  DeviceStreamlines on_device_;
};

}  // namespace

void time_runs(const std::function<double()>& run, int repeats, Measurement& m) {
  std::vector<double> times;
  for (double total = 0; repeats > 0 ? m.runs < repeats : m.runs < 3 || total < 0.5; ++m.runs)
    total += times.emplace_back(run());
  std::ranges::sort(times);
  m.seconds = times[times.size() / 2];
}

Measurement measure(const Device& device, const Subject& subject, const Workload& workload,
                    int repeats) {
  const std::vector<Point> seeds = subject.seeds(workload.seeds);
  // The compiler's memory is not the workload's.
  tracer_in(workload.room, device, subject.field()).prepare(workload.options);

  Measurement m;
  std::optional<VectorField> field;
  std::optional<Job> job;
  const Memory memory = watch_memory([&] {
    Stopwatch watch;
    field = subject.field();
    job.emplace(device, *field, workload);
    m.upload_seconds = watch.lap();
    job->run(seeds);
  });

  time_runs([&] { return job->run(seeds); }, repeats, m);
  job->count_work(m);

  const auto [nx, ny, nz] = field->shape();
  const auto field_bytes =
      static_cast<double>(std::max(nx * ny * nz * sizeof(LocalPoint), subject.mesh_bytes));
  const bool on_host =
      workload.destination != Destination::device_memory || device.info().type == DeviceType::cpu;
  const std::size_t line_bytes =
      m.points * sizeof(LocalPoint) + seeds.size() * (sizeof(std::uint64_t) + sizeof(LineSummary));
  m.peak_bytes = memory.peak;
  m.host_line_bytes = on_host ? static_cast<double>(line_bytes) : 0;
  m.allowed_bytes = 1.3 * (field_bytes + m.host_line_bytes) + driver_bytes;
  m.own_bytes = field_bytes + memory.peak - memory.before;
  if (workload.options.max_length) m.length = job->length_of_lines(seeds);
  if (subject.mesh_bytes == 0) return m;
  m.allowed_bytes = 3 * field_bytes + m.host_line_bytes + driver_bytes;
  m.cells = field->mesh()->cell_count();
  m.mesh_bytes = field_bytes;
  return m;
}

}  // namespace clabi::tools
