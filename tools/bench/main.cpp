// Times the ABC workload. tools/bench/run adds the peers.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "clabi/trace.hpp"
#include "common/examples.hpp"
#include "common/stopwatch.hpp"
#include "common/tool.hpp"

namespace clabi::tools {
namespace {

constexpr std::size_t grid_size = 256;
constexpr TraceOptions abc_options{
    .direction = Direction::forward, .step = 0.25, .max_steps = 1000};

/// The median of `repeats` runs, after one that warms up.
template <class Work>
double median_seconds(int repeats, const Work& work) {
  work();
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    Stopwatch watch;
    work();
    times.push_back(watch.lap());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

template <class T>
void save(const std::filesystem::path& path, const std::vector<T>& values) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size() * sizeof(T)));
  if (!file.flush()) throw SystemError("cannot write " + path.string());
}

/// The inputs for a peer, and our lines' last points to check its work against, as raw doubles.
void save_workload(const std::filesystem::path& folder, const VectorField& field,
                   const std::vector<Point>& seeds, const Streamlines& lines) {
  std::vector<Point> vectors(grid_size * grid_size * grid_size);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    vectors[i] = field.at(i % grid_size, i / grid_size % grid_size, i / grid_size / grid_size);
  }
  std::vector<Point> ends(lines.size());
  for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = lines.to_world()(lines.line(i).back());
  save(folder / "vectors.f64", vectors);
  save(folder / "seeds.f64", seeds);
  save(folder / "ends.f64", ends);
}

int run(int argc, const char* const* argv) {
  CLI::App app("Times clabi on the ABC workload.", "clabi-bench");
  std::string selector;
  std::size_t seed_count = 0;
  int repeats = 7;
  bool as_json = false;
  std::filesystem::path workload;
  app.add_option("--device", selector, "As for clabi-streamlines")->envname("CLABI_DEVICE");
  app.add_option("--seeds", seed_count, "Default: 16,384 on a CPU and 1,048,576 on a GPU");
  app.add_option("--repeats", repeats, "Timed runs of each kind")->check(CLI::PositiveNumber);
  app.add_option("--save-workload", workload, "A folder for the peers' inputs");
  app.add_flag("--json", as_json, "Print the result as JSON");
  CLI11_PARSE(app, argc, argv);

  const Device device = Device::matching(selector).front();
  if (seed_count == 0) seed_count = device.info().type == DeviceType::gpu ? 1048576 : 16384;
  const VectorField field = abc_flow(grid_size);
  const std::vector<Point> seeds = random_seeds(field.grid(), seed_count);
  Tracer tracer(device, field);

  Streamlines reused;
  DeviceStreamlines on_device;
  nlohmann::ordered_json seconds;
  seconds["lines in new host memory"] =
      median_seconds(repeats, [&] { tracer.trace(seeds, abc_options); });
  seconds["lines in reused host memory"] =
      median_seconds(repeats, [&] { tracer.trace_into(reused, seeds, abc_options); });
  seconds["lines in device memory"] =
      median_seconds(repeats, [&] { tracer.trace_into(on_device, seeds, abc_options); });
  if (on_device.point_count != reused.points().size()) {
    throw DeviceError("the lines on the device differ from those on the host");
  }
  if (!workload.empty()) save_workload(workload, field, seeds, reused);

  const std::size_t steps = reused.points().size() - seed_count;
  if (as_json) {
    print_json({{"device", device.description()}, {"steps", steps}, {"seconds", seconds}});
    return done;
  }
  fmt::print("{}\n{} seeds, {} steps, median of {}\n", device.description(), seed_count, steps,
             repeats);
  for (const auto& [what, time] : seconds.items()) {
    fmt::print("{:<30}{:>10.1f} ms{:>10.1f} M steps/s\n", what, 1e3 * time.get<double>(),
               1e-6 * static_cast<double>(steps) / time.get<double>());
  }
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-bench", [&] { return clabi::tools::run(argc, argv); });
}
