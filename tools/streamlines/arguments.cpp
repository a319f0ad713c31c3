#include "streamlines/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "streamlines/read_flags.hpp"
#include "streamlines/trace_flags.hpp"

namespace clabi::tools {
namespace {

constexpr const char* file_group = "Reading the file";

constexpr const char* footer = R"(Examples:
  clabi-streamlines --example tornado
  clabi-streamlines flow.vti --vectors velocity --seed-grid 10,10,10 -o lines.vtp
  clabi-streamlines flow.vtk --seed -1,0,2 --direction forward --step 0.25 -o line.csv

Steps and errors are in cells; lengths, speeds and positions are in the file's units.
Exit status: 0 done, 2 bad usage or input, 3 no device, or a device or system failure.)";

void add_field_flags(CLI::App& app, Arguments& a) {
  app.add_option("FIELD", a.field, "A legacy .vtk or a .vti file")->type_name("");
  Flags flags(app, "Field");
  flags.text("--example", "NAME", "A built-in field: " + example_names(),
             [&](const std::string& name) { a.example = name; });
  flags.toggle("--info", "Print the grid and the arrays, and trace nothing", a.info);
  add_read_flags({app, file_group}, a.reading);
}

void add_seed_flags(Flags flags, SeedRequest& seeds) {
  flags.list(
      "--seed", "X,Y[,Z]", "One seed; repeats",
      [&](const Numbers& n) {
        if (!std::ranges::all_of(n, [](double x) { return std::isfinite(x); })) {
          throw InputError("--seed has an infinite coordinate; give a position");
        }
        seeds.points.push_back(n);
      },
      Repeats::yes);
  flags.list("--seed-grid", "NX,NY[,NZ]", "A lattice that fills the grid", [&](const Numbers& n) {
    for (const double count : n) seeds.lattice.push_back(whole("--seed-grid", count, 1));
  });
  flags.list("--seed-random", "N", "Random seeds, the same on every run",
             [&](const Numbers& n) { seeds.random = whole("--seed-random", n[0], 1); });
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments a;
  CLI::App app("Traces streamlines of a vector field on an OpenCL device.", "clabi-streamlines");
  app.footer(footer);
  app.get_formatter()->column_width(32);
  app.set_version_flag("--version", "clabi-streamlines " CLABI_VERSION);
  app.add_option("-o,--output", a.output, "A .vtp, .csv or .npz; default <name>.streamlines.vtp")
      ->type_name("LINES");
  app.add_option("--device", a.device, "An index, part of a name, cpu or gpu")
      ->type_name("DEVICE")
      ->envname("CLABI_DEVICE");
  app.add_flag("--list-devices", a.list_devices, "Print the OpenCL devices");
  app.add_flag("--json", a.json, "Print the result as JSON");
  app.add_flag("-q,--quiet", a.quiet, "Print no messages but warnings and errors");
  Flags(app, "Options")
      .list("--explain", "SEED_INDEX", "Print that line's steps, as the kernel logs them",
            [&a](const std::vector<double>& n) { a.explain = whole("--explain", n[0], 0); });
  add_field_flags(app, a);
  add_seed_flags({app, "Seeds (default: 1000 random ones)"}, a.seeds);
  add_trace_flags(app, a.tracing);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
  if (a.field.empty() && a.example.empty() && !a.list_devices) {
    throw InputError("name a field file, or try --example tornado; see --help");
  }
  for (const CLI::Option* option : app.get_options()) {
    const bool is_for_files = option->get_positional() || option->get_group() == file_group;
    if (!a.example.empty() && is_for_files && option->count() > 0) {
      throw InputError(
          fmt::format("--example does not go with {}; leave one out", option->get_name()));
    }
  }
  return a;
}

}  // namespace clabi::tools
