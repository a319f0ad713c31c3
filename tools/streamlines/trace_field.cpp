#include "streamlines/trace_field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "clabi/trace.hpp"
#include "common/stopwatch.hpp"
#include "streamlines/devices.hpp"
#include "streamlines/field_loading.hpp"
#include "streamlines/output_files.hpp"

namespace clabi::tools {
namespace {

using detail::LineCounter;

/// Hands each batch to the counter and the files, and keeps their time apart from the tracer's.
class Outputs : public LineSink {
 public:
  Outputs(LineCounter& counter, LineSink& files, Seconds& seconds)
      : counter_(counter), files_(files), seconds_(seconds) {}

  void write(const Streamlines& batch) override {
    seconds_.trace += watch_.lap();
    counter_.add(batch);
    watch_.lap();
    files_.write(batch);
    seconds_.write += watch_.lap();
  }

 private:
  LineCounter& counter_;
  LineSink& files_;
  Seconds& seconds_;
  Stopwatch watch_;
};

/// What trace_lines passes to the tracer, as far as that decides the kernels.
TraceOptions as_traced(TraceOptions options, const Seeding& seeding) {
  if (seeding.overview && seeding.overview->max_time) options.max_time = seeding.overview->max_time;
  if (!seeding.spacing) return options;
  options.stop_at_loops = true;
  options.ends_only = false;
  return options;
}

void trace_lines(Tracer& tracer, const Seeding& seeding, TraceOptions options, LineSink& sink,
                 Console& console) {
  console.begin("tracing");
  console.advance(0);
  options.on_progress = [&](double part) { console.advance(part); };
  if (seeding.overview) {
    sink.write(detail::trace_defaults(tracer, *seeding.overview, options));
  } else if (seeding.spacing) {
    sink.write(trace_evenly(tracer, *seeding.spacing, seeding.seeds, options));
  } else {
    tracer.trace_into(sink, seeding.seeds, options);
  }
}

}  // namespace

void conclude(const Arguments& a, RunReport report, Tracer& tracer, std::span<const Point> seeds,
              const Console& console) {
  if (a.explain) {
    TraceOptions options = a.tracing;
    if (!options.release_times.empty()) options.release_times = {options.release_times[*a.explain]};
    report.explanation = tracer.explain(seeds[*a.explain], options);
  }
  if (a.json) {
    report.messages = console.messages();
    print_run_as_json(report);
  } else if (a.explain) {
    fmt::print("{}\n", fmt::join(report.explanation, "\n"));
  }
}

void trace_field(Arguments a, Console& console) {
  check_outputs(a);
  // A driver takes about as long to start as a small file to read, so the two overlap.
  auto starting = std::async(std::launch::async | std::launch::deferred, choose_devices, a.device);

  Seconds seconds;
  Stopwatch watch;
  console.begin("reading");
  const VectorField field = load_field(a);
  seconds.read = watch.lap();
  console.report(describe_field(field));
  seconds.upload = link_cells(field, console);
  const Seeding seeding = choose_seeding(a, field, console);
  OutputFiles files(a, field, seeding, console);

  console.begin("starting the device");
  const std::vector<Device> devices = starting.get();
  watch.lap();
  Tracer tracer(devices, field, a.limits);
  seconds.upload += watch.lap();
  tell_of_devices(devices, tracer.devices(), console);

  console.begin_building();
  tracer.prepare(as_traced(a.tracing, seeding));
  seconds.build = watch.lap();

  LineCounter counter(field, a.tracing.ends_only, seeding.seeds.size());
  Outputs outputs(counter, files, seconds);
  trace_lines(tracer, seeding, a.tracing, outputs, console);
  const Tally& tally = counter.tally();
  console.report(fmt::format("traced in {:.3f} s: {}", seconds.trace, describe_lines(tally)));

  watch.lap();
  files.finish();
  seconds.write += watch.lap();

  conclude(a, {describe_devices(tracer.devices()), tally, seconds}, tracer, seeding.seeds, console);
}

}  // namespace clabi::tools
