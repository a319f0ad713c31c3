// Times clabi alone. tools/bench/run adds the peers.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "bench/gyre.hpp"
#include "bench/measure.hpp"
#include "clabi/error.hpp"
#include "common/tool.hpp"

namespace clabi::tools {
namespace {

using Measurements = std::map<std::string, Measurement>;

constexpr std::size_t usual_mesh_size = 96;
constexpr double usual_time_step = 0.2;

std::string describe_workloads() {
  std::string text = "Workloads, with lines in device memory unless said otherwise:\n";
  for (const Workload& workload : all_workloads(1, usual_mesh_size, usual_time_step))
    text += fmt::format("  {:<21}{}\n", workload.name, workload.description);
  return text +
         "\nA ! marks more host memory than 1.3 times field and lines, plus 200 MB. A mesh may\n"
         "take 3 times its arrays, plus the lines and 200 MB. A run that compiles the kernels "
         "keeps\n"
         "the compiler's memory too, so judge by the next. A mesh's upload is all of its set-up.";
}

/// A name that no workload has selects those that go on from it with a hyphen.
std::vector<Workload> select(std::vector<Workload> all, const std::vector<std::string>& names) {
  std::set<std::string> exact;
  for (const Workload& workload : all) exact.insert(workload.name);
  const auto matches = [&](const Workload& workload, const std::string& name) {
    return exact.contains(name) ? workload.name == name : workload.name.starts_with(name + "-");
  };
  for (const std::string& name : names) {
    if (std::ranges::none_of(all, [&](const Workload& w) { return matches(w, name); }))
      throw InputError(fmt::format("there is no workload '{}'; --help lists them", name));
  }
  std::erase_if(all, [&](const Workload& w) {
    return !names.empty() && std::ranges::none_of(names, [&](auto& n) { return matches(w, n); });
  });
  return all;
}

double rate_of(const Measurement& m) { return static_cast<double>(m.steps) / m.seconds; }

const char* verdict(bool is_met) { return is_met ? "met" : "MISSED"; }

/// A fifth is allowed for noise.
constexpr double noise = 1.2;

std::string cells_remark(const Workload& w, const Measurement& m, bool is_gpu) {
  const double rate = m.length / m.seconds;
  std::string said = fmt::format("{:.1f} M cells/s", 1e-6 * rate);
  if (m.cells > 0) {
    said += fmt::format(", {:.1f} times its {:.0f} MB of arrays",
                        (m.own_bytes - m.host_line_bytes) / m.mesh_bytes, 1e-6 * m.mesh_bytes);
  }
  if (!is_gpu || w.target_cells_a_second == 0) return said;
  return fmt::format("{}; target {:.0f} M cells/s: {}", said, 1e-6 * w.target_cells_a_second,
                     verdict(rate >= w.target_cells_a_second));
}

std::string mesh_remark(const Workload& w, const Measurements& all, bool is_gpu) {
  const Measurement& m = all.at(w.name);
  std::string said = cells_remark(w, m, is_gpu);
  if (!all.contains(w.base)) return said;
  const Measurement& base = all.at(w.base);
  const double cells = static_cast<double>(m.cells) / static_cast<double>(base.cells);
  const double time = m.upload_seconds / base.upload_seconds;
  return fmt::format("{}; cells x{:.1f}, set-up x{:.1f}: {}", said, cells, time,
                     verdict(time <= noise * cells));
}

std::string gyre_remark(const Workload& w, const Measurement& m, bool is_gpu) {
  std::string said = fmt::format("{} x {} points, {:.2f} M particles/s", w.lattice[0], w.lattice[1],
                                 1e-6 * static_cast<double>(w.seeds) / m.seconds);
  if (!is_gpu || w.target_seconds == 0) return said;
  return fmt::format("{}; target {:.0f} ms: {}", said, 1e3 * w.target_seconds,
                     verdict(m.seconds <= w.target_seconds));
}

std::string remark(const Workload& w, const Measurements& all, bool is_gpu) {
  const Measurement& m = all.at(w.name);
  if (w.is_on_gyre()) return gyre_remark(w, m, is_gpu);
  if (m.cells > 0) return mesh_remark(w, all, is_gpu);
  if (m.length > 0 && w.name != "file") return cells_remark(w, m, is_gpu);
  if (is_gpu && w.target_steps_a_second > 0) {
    return fmt::format("target {:.0f} M steps/s: {}", 1e-6 * w.target_steps_a_second,
                       verdict(rate_of(m) >= w.target_steps_a_second));
  }
  if (is_gpu && w.target_seconds > 0) {
    return fmt::format("target {:.0f} ms: {}", 1e3 * w.target_seconds,
                       verdict(m.seconds <= w.target_seconds));
  }
  if (!all.contains(w.base)) return "";
  const Measurement& base = all.at(w.base);
  if (w.name.starts_with("curved")) {
    const double part = rate_of(m) / rate_of(base);
    return fmt::format("{:.2f} of the rectilinear grid's steps a second, target half: {}", part,
                       verdict(2 * part >= 1));
  }
  if (w.room != Room::all) {
    const double part = base.seconds / m.seconds;
    return fmt::format("{:.2f} of the speed in memory, target a third: {}", part,
                       verdict(3 * part >= 1));
  }
  const double steps = static_cast<double>(m.steps) / static_cast<double>(base.steps);
  const double time = (m.upload_seconds + m.seconds) / (base.upload_seconds + base.seconds);
  const double memory = m.own_bytes / base.own_bytes;
  // With about as many steps, it is the cells that grew.
  const double limit = noise * (steps > 2 ? steps : 10);
  return fmt::format("steps x{:.1f}, time x{:.1f}, memory x{:.1f}: {}", steps, time, memory,
                     verdict(time <= limit && memory <= limit));
}

void print_heading(const Device& device) {
  fmt::print("{}\n{:<20}{:>9}{:>12}{:>10}{:>11}{:>11}{:>9}{:>9}\n", device.description(),
             "workload", "seeds", "steps", "ms", "M steps/s", "upload ms", "peak MB", "allowed");
}

void print_row(const Workload& w, const Measurement& m, const std::string& remark) {
  fmt::print("{:<20}{:>9}{:>12}{:>10.2f}{:>11.1f}{:>11.1f}{:>9.0f}{:>9.0f}{} {}\n", w.name, w.seeds,
             m.steps, 1e3 * m.seconds, 1e-6 * rate_of(m), 1e3 * m.upload_seconds,
             1e-6 * m.peak_bytes, 1e-6 * m.allowed_bytes,
             m.peak_bytes > m.allowed_bytes ? '!' : ' ', remark);
  static_cast<void>(std::fflush(stdout));
}

nlohmann::ordered_json as_json(const Workload& w, const Measurement& m, const std::string& remark) {
  nlohmann::ordered_json json{{"seeds", w.seeds},
                              {"steps", m.steps},
                              {"points", m.points},
                              {"runs", m.runs},
                              {"seconds", m.seconds},
                              {"upload_seconds", m.upload_seconds},
                              {"peak_bytes", m.peak_bytes},
                              {"allowed_bytes", m.allowed_bytes},
                              {"remark", remark}};
  if (m.length > 0) json["length"] = m.length;
  if (m.cells == 0) return json;
  json["cells"] = m.cells;
  json["mesh_bytes"] = m.mesh_bytes;
  return json;
}

/// Where the ABC lines go must not change them.
void check_same_work(const Workload& workload, const Measurement& m, const Measurements& others) {
  for (const auto& [name, other] : others) {
    if (workload.name.starts_with("abc-") && name.starts_with("abc-") && m.steps != other.steps)
      throw DeviceError(
          fmt::format("it took {} steps, but {} took {}", m.steps, name, other.steps));
  }
}

int run(int argc, const char* const* argv) {
  CLI::App app("Times clabi on fields that it makes itself, or on yours.", "clabi-bench");
  std::vector<std::string> names;
  std::string selector;
  std::size_t seed_count = 0;
  std::size_t mesh_size = usual_mesh_size;
  double time_step = usual_time_step;
  int repeats = 0;
  bool json = false;
  std::filesystem::path file;
  TraceOptions options;
  auto* named =
      app.add_option("workloads", names, "Names, or their first words, as in abc; default: all");
  auto* given = app.add_option("--field", file, "Instead: this file, forward from random seeds")
                    ->excludes(named);
  app.add_option("--max-length", options.max_length, "As for clabi-streamlines")->needs(given);
  app.add_option("--tolerance", options.tolerance, "As for clabi-streamlines")->needs(given);
  app.add_option("--device", selector, "As for clabi-streamlines")->envname("CLABI_DEVICE");
  app.add_option("--seeds", seed_count, "Default: 16,384 on a CPU and 1,048,576 on a GPU")
      ->check(CLI::Range(1, 1 << 28));
  app.add_option("--mesh-size", mesh_size,
                 "Points along an index of the warped meshes; default: 96")
      ->check(CLI::Range(10, 1000));
  app.add_option("--time-step", time_step, "Of gyre-fixed; default: 0.2")
      ->check(CLI::PositiveNumber);
  app.add_option("--repeats", repeats, "Timed runs; default: 3, or as many as take half a second")
      ->check(CLI::Range(1, 1 << 20));
  app.add_flag("--json", json, "Print the result as JSON");
  app.footer(describe_workloads());
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : bad_input;
  }

  const Device device = Device::matching(selector).front();
  const bool is_gpu = device.info().type == DeviceType::gpu;
  if (seed_count == 0) seed_count = is_gpu ? 1048576 : 16384;
  const std::vector<Workload> workloads =
      file.empty() ? select(all_workloads(seed_count, mesh_size, time_step), names)
                   : std::vector{file_workload(file, seed_count, options)};
  if (!json) print_heading(device);

  Measurements measured;
  auto report = nlohmann::ordered_json::object();
  std::optional<Subject> subject;
  std::string field_name;
  for (const Workload& workload : workloads) {
    try {
      if (workload.is_on_gyre() || field_name != workload.field.name) subject.reset();
      if (!workload.is_on_gyre() && !subject) {
        subject = workload.field.make();
        field_name = workload.field.name;
      }
      const Measurement m = subject ? measure(device, *subject, workload, repeats)
                                    : measure_gyre(device, workload, repeats);
      check_same_work(workload, m, measured);
      measured[workload.name] = m;
      const std::string said = remark(workload, measured, is_gpu);
      report[workload.name] = as_json(workload, m, said);
      if (!json) print_row(workload, m, said);
    } catch (const InputError&) {
      throw;
    } catch (const Error& error) {
      // One that the device has no room for need not stop the others.
      fmt::print(stderr, "{} failed: {}\n", workload.name, error.what());
    }
  }
  if (json) print_json({{"device", device.description()}, {"workloads", report}});
  return measured.size() == workloads.size() ? done : failure;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-bench", [&] { return clabi::tools::run(argc, argv); });
}
