#include "streamlines/trace_field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "clabi/trace.hpp"
#include "common/stopwatch.hpp"
#include "streamlines/devices.hpp"
#include "streamlines/field_loading.hpp"
#include "streamlines/seeding.hpp"

namespace clabi::tools {
namespace {

using detail::LineCounter;

/// Hands each batch to the counter and the files, and keeps their time apart from the tracer's.
class Outputs : public LineSink {
 public:
  Outputs(LineCounter& counter, std::vector<LineSink*> files, Seconds& seconds)
      : counter_(counter), files_(std::move(files)), seconds_(seconds) {
    std::erase(files_, nullptr);
  }

  void write(const Streamlines& batch) override {
    seconds_.trace += watch_.lap();
    counter_.add(batch);
    watch_.lap();
    for (LineSink* file : files_) file->write(batch);
    seconds_.write += watch_.lap();
  }

 private:
  LineCounter& counter_;
  std::vector<LineSink*> files_;
  Seconds& seconds_;
  Stopwatch watch_;
};

/// What trace_evenly passes to the tracer, as far as that decides the kernels.
TraceOptions for_evenly_spaced_lines(TraceOptions options) {
  options.stop_at_loops = true;
  options.ends_only = false;
  return options;
}

void trace_lines(Tracer& tracer, const Seeding& seeding, TraceOptions options, LineSink& sink,
                 Console& console) {
  console.begin("tracing");
  console.advance(0);
  options.on_progress = [&](double part) { console.advance(part); };
  if (seeding.spacing) {
    sink.write(trace_evenly(tracer, *seeding.spacing, seeding.seeds, options));
  } else {
    tracer.trace_into(sink, seeding.seeds, options);
  }
}

}  // namespace

void finish_files(const Arguments& a, LineSink* line_file, LineSink* picture, Console& console) {
  if (line_file != nullptr) {
    console.begin("writing");
    line_file->finish();
    console.report("wrote " + a.output.string());
  }
  if (picture != nullptr) {
    console.begin("drawing");
    picture->finish();
    console.report("drew " + a.picture.string());
  }
  console.begin("");
}

void conclude(const Arguments& a, RunReport report, Tracer& tracer, std::span<const Point> seeds,
              const Console& console) {
  if (a.explain) report.explanation = tracer.explain(seeds[*a.explain], a.tracing);
  if (a.json) {
    report.messages = console.messages();
    print_run_as_json(report);
  } else if (a.explain) {
    fmt::print("{}\n", fmt::join(report.explanation, "\n"));
  }
}

void trace_field(const Arguments& a, Console& console) {
  const auto line_file = a.output.empty() ? nullptr : open_line_file(a.output, a.writing);
  // The domain is not known yet, but a bad path or view need not wait for a large file.
  if (!a.picture.empty()) open_picture_file(a.picture, {}, a.drawing);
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
  const auto picture = a.picture.empty() ? nullptr : open_picture(a, field);

  console.begin("starting the device");
  const std::vector<Device> devices = starting.get();
  watch.lap();
  Tracer tracer(devices, field, a.limits);
  seconds.upload += watch.lap();
  tell_of_devices(devices, tracer.devices(), console);

  console.begin("building the kernels");
  tracer.prepare(seeding.spacing ? for_evenly_spaced_lines(a.tracing) : a.tracing);
  seconds.build = watch.lap();

  LineCounter counter(field, a.tracing.ends_only, seeding.seeds.size());
  Outputs outputs(counter, {line_file.get(), picture.get()}, seconds);
  trace_lines(tracer, seeding, a.tracing, outputs, console);
  const Tally& tally = counter.tally();
  console.report(fmt::format("traced in {:.3f} s: {}", seconds.trace, describe_lines(tally)));

  watch.lap();
  finish_files(a, line_file.get(), picture.get(), console);
  seconds.write += watch.lap();

  conclude(a, {describe_devices(tracer.devices()), tally, seconds}, tracer, seeding.seeds, console);
}

}  // namespace clabi::tools
