#include "streamlines/flags/trace_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/quantities.hpp"
#include "support/text.hpp"
#include "trace/validate.hpp"

namespace clabi::tools {
namespace {

void add_step_flags(Flags flags, TraceOptions& t, TimeRequest& time) {
  flags.choice("--direction", {"forward", "backward", "both"}, "Default: both, or forward in time",
               [&](std::size_t index) { t.direction = static_cast<Direction>(index); });
  flags.choice("--integrator", {"euler", "rk2", "rk4", "rk45"}, "Default: rk4",
               [&](std::size_t index) { t.integrator = static_cast<Integrator>(index); });
  flags.number("--tolerance", "CELLS", "The error that a step may have; default 5e-5", t.tolerance);
  flags.number("--min-step", "CELLS", "Default 0.001", t.min_step);
  flags.number("--max-step", "CELLS", "Default 1", t.max_step);
  flags.number("--step", "CELLS", "Instead, steps of one length", t.step);
  add_duration_flag(flags, "--time-step", "Instead, steps of one time", &TraceOptions::time_step, t,
                    time);
}

void store_periodic(TraceOptions& t, const std::string& value) {
  const std::string lower = detail::lower_case(value);
  const std::size_t colon = lower.find(':');
  const std::string axes = lower.substr(0, colon);
  const std::string form = colon == std::string::npos ? "" : lower.substr(colon);
  if (axes.empty() || axes.find_first_not_of("xyz,") != std::string::npos ||
      (!form.empty() && form != ":repeated" && form != ":distinct")) {
    throw InputError(fmt::format(
        "--periodic is '{}'; it takes axes, as in xz, x:repeated or xyz:distinct", value));
  }
  const Periodic how = form.empty()          ? Periodic::detect
                       : form == ":repeated" ? Periodic::repeated
                                             : Periodic::distinct;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axes.find("xyz"[axis]) != std::string::npos) t.periodic[axis] = how;
  }
}

void add_end_flags(Flags flags, TraceOptions& t, TimeRequest& time) {
  flags.number("--max-length", "L", "Default: two diagonals, unless time or steps are limited",
               t.max_length);
  add_duration_flag(flags, "--max-time", "As in 2.5, or 3d, 6h or 90min if the file has units",
                    &TraceOptions::max_time, t, time);
  flags.list("--max-steps", "N", "Default: ample for the length",
             [&](const Numbers& n) { t.max_steps = whole("--max-steps", n[0], 0); });
  flags.number("--min-speed", "S", "End at or below this speed; default 0", t.min_speed);
  flags.list("--bounds", "X0,X1,Y0,Y1,Z0,Z1", "End on this box", [&](const Numbers& n) {
    t.bounds = Box{{n[0], n[2], n[4]}, {n[1], n[3], n[5]}};
  });
  flags.text(
      "--periodic", "xyz[:repeated|:distinct]",
      "These axes wrap around. The last point repeats the first or is distinct from it; by default "
      "the vectors decide",
      [&](const std::string& value) { store_periodic(t, value); }, Repeats::yes);
  flags.toggle("--stop-at-loops", "End a line that has gone round a closed loop", t.stop_at_loops);
}

void add_attribute_flags(Flags flags, TraceOptions& t) {
  flags.text(
      "--attributes", "NAME,...",
      "time, arc_length, speed, velocity, vorticity, or any array of the file",
      [&](const std::string& names) {
        for (const std::string_view name : detail::split(names, ",")) {
          if (name.empty()) {
            throw InputError(
                fmt::format("--attributes is '{}'; it takes names, as in time,speed", names));
          }
          add_attribute(t, name);
        }
      },
      Repeats::yes);
  flags.toggle("--ends-only", "Keep each line's two ends, with their length and time", t.ends_only);
}

}  // namespace

void add_trace_flags(CommandLine& line, TraceOptions& options, TimeRequest& time) {
  add_time_flags(line.group("Flows that change (default: streamlines at one time)"), options, time);
  add_step_flags(line.group("Steps (default: adaptive)"), options, time);
  add_end_flags(line.group("Ends, for each direction"), options, time);
  add_attribute_flags(line.group("Along the lines"), options);
}

void add_attribute(TraceOptions& options, std::string_view name) {
  if (const detail::QuantityInfo* quantity = detail::find_quantity(name)) name = quantity->name;
  if (std::ranges::count(options.attributes, name) == 0) options.attributes.emplace_back(name);
}

void complete_trace_options(const CommandLine& line, TraceOptions& options) {
  for (const char* flag : {"--tolerance", "--min-step", "--max-step"}) {
    line.refuse_together("--step", flag, "choose fixed or adaptive steps");
    line.refuse_together("--time-step", flag, "choose fixed or adaptive steps");
  }
  line.refuse_together("--step", "--time-step", "choose steps of one length or of one time");
  detail::validate(options);
}

}  // namespace clabi::tools
