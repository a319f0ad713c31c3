#include <fmt/format.h>

#include "clabi/error.hpp"
#include "common/tool.hpp"
#include "layout-check/arguments.hpp"
#include "layout-check/drivers/probe_process.hpp"
#include "layout-check/drivers/probes.hpp"
#include "layout-check/drivers/shape_check.hpp"
#include "layout-check/report/emit.hpp"
#include "layout-check/report/json_report.hpp"
#include "layout-check/report/text_report.hpp"
#include "layout-check/sources/one_side.hpp"
#include "layout-check/sources/source_check.hpp"

namespace clabi::tools {
namespace {

template <class Report, class... TextOptions>
int print(const Report& report, bool as_json, TextOptions... options) {
  as_json ? print_as_json(report) : print_text(report, options...);
  return report.status();
}

void show_one_side(const Arguments& a) {
  const bool emits = !a.emit.empty();
  std::vector<Reading> platforms;
  if (a.host_files.empty()) {
    platforms.push_back(read_kernel_structs(a));
  } else if (!emits || a.targets.empty()) {
    platforms.push_back(read_host_structs(a, ""));
  }
  for (const std::string& target : a.targets) platforms.push_back(read_host_structs(a, target));
  const auto emit = a.emit == "numpy" ? emit_numpy : emit_opencl;
  const std::string declarations = emits ? emit(platforms.front()) : "";
  if (a.json) {
    print_as_json(platforms, declarations);
  } else if (emits) {
    fmt::print("{}", declarations);
  } else {
    print_text(platforms);
  }
}

int check(const Arguments& a) {
  if (a.list_devices) {
    list_devices(a.json);
    return done;
  }
  if (a.host_files.empty() && a.kernel_files.empty()) return print(check_shapes(a), a.json);
  if (a.emit.empty() && !a.kernel_files.empty()) return print(check_sources(a), a.json, a.verbose);
  show_one_side(a);
  return done;
}

int run(int argc, const char* const* argv) {
  if (argc == 2 && std::string_view(argv[1]) == probe_argument) serve_probe();
  const std::optional<Arguments> a = parse_arguments(argc, argv);
  if (!a) return done;
  try {
    return check(*a);
  } catch (const Error& error) {
    const bool is_input = dynamic_cast<const InputError*>(&error) != nullptr;
    if (a->json) print_error_as_json(is_input ? bad_input : failure, error.what());
    throw;
  }
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-layout-check",
                                [&] { return clabi::tools::run(argc, argv); });
}
