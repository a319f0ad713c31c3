#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/io.hpp"
#include "clabi/trace.hpp"
#include "common/examples.hpp"
#include "common/stopwatch.hpp"
#include "common/tool.hpp"
#include "streamlines/arguments.hpp"
#include "streamlines/info.hpp"
#include "streamlines/report.hpp"

namespace clabi::tools {
namespace {

constexpr std::size_t default_seed_count = 1000;

/// Two counts are for the axes of a plane grid.
std::array<std::size_t, 3> lattice_counts(const Grid& grid, const std::vector<std::size_t>& n) {
  if (n.size() == 3) return {n[0], n[1], n[2]};
  if (grid.shape[2] == 1) return {n[0], n[1], 1};
  if (grid.shape[1] == 1) return {n[0], 1, n[1]};
  if (grid.shape[0] == 1) return {1, n[0], n[1]};
  throw InputError("--seed-grid needs three counts for a 3D grid");
}

std::vector<Point> make_seeds(const SeedRequest& request, const Grid& grid) {
  std::vector<Point> seeds;
  const auto add = [&](const std::vector<Point>& more) {
    seeds.insert(seeds.end(), more.begin(), more.end());
  };
  for (const std::vector<double>& p : request.points) {
    seeds.push_back(p.size() == 2 ? point_in_plane(grid, p[0], p[1]) : Point{p[0], p[1], p[2]});
  }
  if (!request.lattice.empty()) add(lattice_seeds(grid, lattice_counts(grid, request.lattice)));
  if (request.random) add(random_seeds(grid, *request.random));
  return seeds;
}

FileSummary summarize_example(const VectorField& field) {
  ArraySummary vectors{{"velocity", 3}, INFINITY, 0};
  const auto [nx, ny, nz] = field.shape();
  for (std::size_t i = 0; i < nx * ny * nz; ++i) {
    const auto [u, v, w] = field.at(i % nx, i / nx % ny, i / nx / ny);
    vectors.least = std::min(vectors.least, std::hypot(u, v, w));
    vectors.greatest = std::max(vectors.greatest, std::hypot(u, v, w));
  }
  return {field.grid(), {vectors}};
}

void trace_field(Arguments a) {
  const auto say = [quiet = a.quiet](const std::string& message) {
    if (!quiet) fmt::print(stderr, "{}\n", message);
  };
  a.reading.on_note = say;
  const std::string name = a.example.empty() ? a.field.stem().string() : a.example;
  Seconds seconds;
  Stopwatch watch;
  const VectorField field =
      a.example.empty() ? read_field(a.field, a.reading) : example_field(a.example);
  seconds.read = watch.lap();
  const Grid& grid = field.grid();
  say(fmt::format("the grid has {} points and spans {}", fmt::join(grid.shape, " x "),
                  describe_bounds(grid.bounds())));
  if (a.output.empty()) a.output = name + ".streamlines.vtp";
  const auto output = open_line_file(a.output);

  std::vector<Point> seeds = make_seeds(a.seeds, grid);
  if (seeds.empty()) {
    seeds = random_seeds(grid, default_seed_count);
    say(fmt::format("the seeds are {} random points; --seed and --seed-grid choose others",
                    seeds.size()));
  }

  if (a.explain && *a.explain >= seeds.size()) {
    throw InputError(fmt::format("--explain is {}, but the seeds are numbered 0 to {}", *a.explain,
                                 seeds.size() - 1));
  }

  watch.lap();
  const Device device = Device::matching(a.device).front();
  say("the device is " + device.description());
  Tracer tracer(device, field);
  seconds.upload = watch.lap();
  tracer.prepare(a.tracing);
  seconds.build = watch.lap();
  const Streamlines lines = tracer.trace(seeds, a.tracing);
  seconds.trace = watch.lap();
  output->write(lines);
  seconds.write = watch.lap();

  say(fmt::format("traced in {:.3f} s: {}", seconds.trace, describe_lines(lines)));
  say("wrote " + a.output.string());
  for (const std::string& warning : warnings_about(lines, grid, a.tracing.bounds.has_value())) {
    fmt::print(stderr, "warning: {}\n", warning);
  }
  const auto story =
      a.explain ? tracer.explain(seeds[*a.explain], a.tracing) : std::vector<std::string>{};
  if (a.json) {
    print_run_as_json(device, lines, seconds, story);
  } else if (a.explain) {
    fmt::print("{}\n", fmt::join(story, "\n"));
  }
}

int run(int argc, const char* const* argv) {
  const std::optional<Arguments> a = parse_arguments(argc, argv);
  if (!a) return done;
  if (a->list_devices) {
    list_devices(a->json);
  } else if (a->info) {
    print_summary(a->example.empty() ? summarize_file(a->field, a->reading)
                                     : summarize_example(example_field(a->example)),
                  a->json);
  } else {
    trace_field(*a);
  }
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-streamlines", [&] { return clabi::tools::run(argc, argv); });
}
