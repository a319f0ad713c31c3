#include "streamlines/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

constexpr const char* footer = R"(Examples:
  clabi-streamlines --example tornado
  clabi-streamlines flow.vti --vectors velocity --seed-grid 10,10,10 -o lines.vtp
  clabi-streamlines flow.vtk --seed -1,0,2 --direction forward --step 0.25 -o line.csv

Steps and errors are in cells; lengths, speeds and positions are in the file's units.
Exit status: 0 done, 2 bad usage or input, 3 no device, or a device or system failure.)";

/// Declares flags whose values are numbers, or lists of them between commas.
class NumberFlags {
 public:
  NumberFlags(CLI::App& app, std::string group) : app_(app), group_(std::move(group)) {}

  /// `form` is like "X,Y[,Z]", and says how many numbers there may be.
  template <class Store>
  CLI::Option* list(const std::string& flag, const std::string& form, const std::string& help,
                    Store store) {
    const auto parse_each = [=](const std::vector<std::string>& values) {
      for (const std::string& value : values) store(parse(flag, form, value));
      return true;
    };
    return app_.add_option(flag, CLI::callback_t(parse_each), help)->type_name(form)->group(group_);
  }

  template <class Target>
  CLI::Option* number(const std::string& flag, const std::string& form, const std::string& help,
                      Target& target) {
    return list(flag, form, help, [&target](const std::vector<double>& n) { target = n[0]; });
  }

 private:
  static std::vector<double> parse(const std::string& flag, const std::string& form,
                                   const std::string& value) {
    const auto pieces = detail::split(value, ",");
    const auto most = detail::split(form, ",").size();
    const auto least = detail::split(form.substr(0, form.find('[')), ",").size();
    std::vector<double> numbers;
    for (const std::string_view piece : pieces) {
      const std::optional<double> number = detail::parse_number(piece);
      if (!number || std::isnan(*number) || pieces.size() < least || pieces.size() > most) {
        throw InputError(fmt::format("{} is '{}'; it takes {} {}", flag, value,
                                     most == 1 ? "the number" : "the numbers", form));
      }
      numbers.push_back(*number);
    }
    return numbers;
  }

  CLI::App& app_;
  std::string group_;
};

std::uint32_t whole(const char* flag, double number, double least) {
  if (number < least || number > UINT32_MAX || number != std::floor(number)) {
    throw InputError(fmt::format("{} has {}; it takes whole numbers from {} to {}", flag, number,
                                 least, UINT32_MAX));
  }
  return static_cast<std::uint32_t>(number);
}

void add_field_flags(CLI::App& app, Arguments& a) {
  using Numbers = const std::vector<double>&;
  const std::string group = "Field";
  app.add_option("FIELD", a.field, "A legacy .vtk or a .vti file")->type_name("");
  app.add_option("--example", a.example, "A built-in field: " + example_names())
      ->type_name("NAME")
      ->group(group);
  const auto store_names = [&a](const std::string& names) {
    for (const std::string_view name : detail::split(names, ","))
      a.reading.vectors.emplace_back(name);
  };
  NumberFlags flags(app, group);
  app.add_option_function<std::string>("--vectors", store_names,
                                       "The array, or one for each component")
      ->type_name("NAME|U,V[,W]")
      ->group(group);
  flags.list("--origin", "X,Y,Z", "Replaces the position of the first point", [&a](Numbers n) {
    a.reading.origin = {n[0], n[1], n[2]};
  });
  flags.list("--spacing", "X,Y,Z", "Replaces the file's spacing", [&a](Numbers n) {
    a.reading.spacing = {n[0], n[1], n[2]};
  });
  flags.number("--vector-scale", "F", "Multiplies the vectors", a.reading.vector_scale);
  app.add_flag("--info", a.info, "Print the grid and the arrays, and trace nothing")->group(group);
}

void add_seed_flags(CLI::App& app, SeedRequest& seeds) {
  using Numbers = const std::vector<double>&;
  NumberFlags flags(app, "Seeds (default: 1000 random ones)");
  flags
      .list("--seed", "X,Y[,Z]", "One seed; repeats",
            [&seeds](Numbers n) {
              if (!std::ranges::all_of(n, [](double x) { return std::isfinite(x); })) {
                throw InputError("--seed has an infinite coordinate; give a position");
              }
              seeds.points.push_back(n);
            })
      ->take_all();
  flags.list("--seed-grid", "NX,NY[,NZ]", "A lattice that fills the grid", [&seeds](Numbers n) {
    for (const double count : n) seeds.lattice.push_back(whole("--seed-grid", count, 1));
  });
  flags.list("--seed-random", "N", "Random seeds, the same on every run",
             [&seeds](Numbers n) { seeds.random = whole("--seed-random", n[0], 1); });
}

void add_step_flags(CLI::App& app, TraceOptions& t) {
  const std::string group = "Steps (default: adaptive)";
  const auto store_direction = [&t](const std::string& name) {
    t.direction = name == "both"      ? Direction::both
                  : name == "forward" ? Direction::forward
                                      : Direction::backward;
  };
  app.add_option_function<std::string>("--direction", store_direction, "Default: both")
      ->transform(CLI::IsMember({"forward", "backward", "both"}, CLI::ignore_case))
      ->type_name("")
      ->group(group);
  app.add_option("--integrator", "The classical Runge-Kutta method")
      ->transform(CLI::IsMember({"rk4"}, CLI::ignore_case))
      ->group(group);
  NumberFlags flags(app, group);
  flags.number("--tolerance", "CELLS", "The error that a step may have; default 1e-4", t.tolerance);
  flags.number("--min-step", "CELLS", "Default 0.005", t.min_step);
  flags.number("--max-step", "CELLS", "Default 1", t.max_step);
  flags.number("--step", "CELLS", "Instead, steps of one length", t.step);
  flags.number("--time-step", "DT", "Instead, steps of one time", t.time_step);
}

void add_end_flags(CLI::App& app, TraceOptions& t) {
  using Numbers = const std::vector<double>&;
  NumberFlags flags(app, "Ends, for each direction");
  flags.number("--max-length", "L", "Default: two diagonals, unless --max-steps is given",
               t.max_length);
  flags.list("--max-steps", "N", "Default: ample for the length",
             [&t](Numbers n) { t.max_steps = whole("--max-steps", n[0], 0); });
  flags.number("--min-speed", "S", "End at or below this speed; default 0", t.min_speed);
  flags.list("--bounds", "X0,X1,Y0,Y1,Z0,Z1", "End on this box", [&t](Numbers n) {
    t.bounds = Box{{n[0], n[2], n[4]}, {n[1], n[3], n[5]}};
  });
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
  NumberFlags(app, "Options")
      .list("--explain", "SEED_INDEX", "Print that line's steps, as the kernel logs them",
            [&a](const std::vector<double>& n) { a.explain = whole("--explain", n[0], 0); });
  add_field_flags(app, a);
  add_seed_flags(app, a.seeds);
  add_step_flags(app, a.tracing);
  add_end_flags(app, a.tracing);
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
  for (const char* for_files : {"FIELD", "--vectors", "--origin", "--spacing", "--vector-scale"}) {
    if (!a.example.empty() && app.count(for_files) > 0) {
      throw InputError(fmt::format("--example does not go with {}; leave one out", for_files));
    }
  }
  return a;
}

}  // namespace clabi::tools
