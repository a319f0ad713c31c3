#include "bench/gyre.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "common/stopwatch.hpp"

namespace clabi::tools {
namespace {

FieldSeries gyre_in_memory() {
  const FieldSeries made = example_series("unsteady-double-gyre");
  std::vector<VectorField> snapshots;
  for (std::size_t i = 0; i < made.size(); ++i) snapshots.push_back(made.snapshot(i));
  return {{made.times().begin(), made.times().end()}, std::move(snapshots)};
}

/// The gyre's walls are closed, so only rounding can take a particle through them.
void require_all_to_last(std::size_t lost, std::size_t particles) {
  if (1000 * lost > particles)
    throw DeviceError(fmt::format("{} of {} particles ended early", lost, particles));
}

}  // namespace

std::vector<Workload> gyre_workloads(std::size_t seeds, double time_step) {
  const auto rows =
      static_cast<std::size_t>(std::lround(2 * std::sqrt(static_cast<double>(seeds))));
  const auto on_gyre = [&](const char* name, const char* description, std::optional<double> step) {
    return Workload{
        .name = name,
        .description = description,
        .field = {},
        .seeds = 2 * rows * rows,
        .options = {.direction = Direction::forward, .time_step = step, .ends_only = true},
        .lattice = {2 * rows, rows, 1}};
  };
  Workload ftle =
      on_gyre("gyre-ftle", "Its FTLE at the default steps, on 4096 x 2048 points for a GPU", {});
  ftle.destination = Destination::exponents;
  if (rows == 2048) ftle.target_seconds = 0.5;
  return {on_gyre("gyre-ends", "Pathlines through 51 snapshots, end points in host memory", {}),
          on_gyre("gyre-fixed", "The same with --time-step", time_step), ftle};
}

Measurement measure_gyre(const Device& device, const Workload& workload, int repeats) {
  const FieldSeries series = gyre_in_memory();
  const auto& counts = workload.lattice;
  const bool is_ftle = workload.destination == Destination::exponents;
  const std::vector<Point> seeds =
      is_ftle ? std::vector<Point>{} : lattice_seeds(series.snapshot(0), counts);
  Tracer tracer(device, series);
  Streamlines lines;
  const auto run = [&] {
    lines = {};
    Stopwatch watch;
    tracer.set_series(series);
    if (is_ftle) {
      require_all_to_last(trace_ftle(tracer, counts, workload.options).lost, workload.seeds);
    } else {
      lines = tracer.trace(seeds, workload.options);
    }
    return watch.lap();
  };
  // The first run builds the kernels.
  run();
  Measurement m;
  time_runs(run, repeats, m);
  std::size_t lost = 0;
  for (const LineSummary& summary : lines.summaries()) {
    m.steps += summary.steps;
    lost += summary.forward == Reason::max_time ? 0 : 1;
  }
  require_all_to_last(lost, workload.seeds);
  m.points = lines.points().size();
  return m;
}

}  // namespace clabi::tools
