#include <fmt/format.h>

#include <cstdlib>
#include <future>

#include "clabi/io.hpp"
#include "clabi/trace.hpp"
#include "common/examples.hpp"
#include "common/stopwatch.hpp"
#include "streamlines/diagnosis.hpp"
#include "streamlines/info.hpp"
#include "streamlines/interruption.hpp"
#include "streamlines/trace_flags.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

/// Names the flag, where that and not the file is at fault.
std::string with_blame(const std::string& message, const ReadOptions& options) {
  const std::string_view owner = "the grid's ";
  if (const std::size_t place = message.rfind(owner); place != std::string::npos) {
    const std::string fault = message.substr(place + owner.size());
    if ((options.spacing && fault.starts_with("spacing is")) ||
        (options.origin && fault.starts_with("origin is"))) {
      return "--" + fault;
    }
  }
  const auto is_missing = [&](const std::string& name) {
    return detail::contains(message, fmt::format("no array '{}'", name));
  };
  if (std::ranges::none_of(options.arrays, is_missing)) return message;
  return message +
         "\n--attributes and --color-by take the file's arrays, and time, arc_length, speed, "
         "velocity and vorticity";
}

VectorField load_field(const Arguments& a) {
  try {
    if (a.example.empty()) return read_field(a.field, a.reading);
    if (a.reading.arrays.empty()) return example_field(a.example);
    throw InputError(fmt::format("the example has no array '{}'", a.reading.arrays.front()));
  } catch (const InputError& error) {
    throw InputError(with_blame(error.what(), a.reading));
  }
}

/// A driver takes about as long to start as a small file to read, so the two overlap.
std::future<Device> start_device(const std::string& selector) {
  return std::async(std::launch::async | std::launch::deferred, [selector] {
    Device device = Device::matching(selector).front();
    device.context();
    return device;
  });
}

/// What trace_evenly passes to the tracer, as far as that decides the kernels.
TraceOptions for_evenly_spaced_lines(TraceOptions options) {
  options.stop_at_loops = true;
  options.ends_only = false;
  return options;
}

void trace_field(const Arguments& a, Console& console) {
  const auto line_file = a.output.empty() ? nullptr : open_line_file(a.output, a.writing);
  // The domain is not known yet, but a bad path or view need not wait for a large file.
  if (!a.picture.empty()) open_picture_file(a.picture, {}, a.drawing);
  std::future<Device> starting = start_device(a.device);

  Seconds seconds;
  Stopwatch watch;
  console.begin("reading");
  const VectorField field = load_field(a);
  seconds.read = watch.lap();
  const Grid& grid = field.grid();
  console.note(fmt::format("the grid has {} points and spans {}", fmt::join(grid.shape, " x "),
                           describe_bounds(grid.bounds())));
  const Seeding seeding = choose_seeding(a, field, console);

  console.begin("starting the device");
  const Device device = starting.get();
  console.note("the device is " + device.description());
  watch.lap();
  Tracer tracer(device, field);
  seconds.upload = watch.lap();

  console.begin("building the kernels");
  tracer.prepare(seeding.spacing ? for_evenly_spaced_lines(a.tracing) : a.tracing);
  seconds.build = watch.lap();

  console.begin("tracing");
  console.advance(0);
  TraceOptions options = a.tracing;
  options.on_progress = [&](double part) { console.advance(part); };
  const Streamlines lines = seeding.spacing
                                ? trace_evenly(tracer, *seeding.spacing, seeding.seeds, options)
                                : tracer.trace(seeding.seeds, options);
  seconds.trace = watch.lap();
  const Tally tally(lines);
  console.note(fmt::format("traced in {:.3f} s: {}", seconds.trace, describe_lines(tally)));

  watch.lap();
  if (line_file) {
    console.begin("writing");
    line_file->write(lines);
    line_file->finish();
    console.note("wrote " + a.output.string());
  }
  if (!a.picture.empty()) {
    console.begin("drawing");
    write_picture(a.picture, lines, region_of(grid, options), a.drawing);
    console.note("drew " + a.picture.string());
  }
  seconds.write = watch.lap();
  console.begin("");

  for (const std::string& warning : warnings_about({field, seeding, options, lines, tally})) {
    console.warn(warning);
  }
  const auto story =
      a.explain ? tracer.explain(seeding.seeds[*a.explain], a.tracing) : std::vector<std::string>{};
  if (a.json) {
    print_run_as_json(device, tally, seconds, story);
  } else if (a.explain) {
    fmt::print("{}\n", fmt::join(story, "\n"));
  }
}

FileSummary summarize(const Arguments& a) {
  if (a.example.empty()) return summarize_file(a.field, a.reading);
  const VectorField field = example_field(a.example);
  return {field.grid(), {summarize_vectors(field)}};
}

void run(Arguments a) {
  if (a.list_devices) return list_devices(a.json);
  Console console(a.quiet);
  a.reading.on_note = a.tracing.on_note = [&](const std::string& text) { console.note(text); };
  a.reading.on_warning = [&](const std::string& text) { console.warn(text); };
  a.info ? print_summary(summarize(a), a.json) : trace_field(a, console);
}

int run(int argc, const char* const* argv) {
  // PoCL would compile each kernel again for the shape of its launch, which gains these nothing.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  end_cleanly_when_interrupted();
  try {
    if (std::optional<Arguments> a = parse_arguments(argc, argv)) run(std::move(*a));
  } catch (const InputError& error) {
    throw InputError(in_terms_of_flags(error.what()));
  }
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-streamlines", [&] { return clabi::tools::run(argc, argv); });
}
