#include "streamlines/flags/trace_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/lines/quantities.hpp"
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

std::variant<Sphere, Threshold> parse_stop(const std::string& value) {
  if (detail::lower_case(value).starts_with("sphere=")) {
    const Numbers n = parse_numbers("--stop-at", "X,Y,Z,R", value.substr(value.find('=') + 1));
    return Sphere{{n[0], n[1], n[2]}, n[3]};
  }
  const std::size_t sign = value.find_last_of("<>");
  if (sign == std::string::npos || sign == 0) {
    throw InputError(fmt::format(
        "--stop-at is '{}'; it takes 'T<300', 'T>300' or sphere=0,0,0,1, in quotes for the shell",
        value));
  }
  const std::string number = value.substr(sign + (value[sign + 1] == '=' ? 2 : 1));
  return Threshold{std::string(detail::trimmed(std::string_view(value).substr(0, sign))),
                   value[sign] == '<' ? Threshold::below : Threshold::above,
                   parse_numbers("--stop-at", "V", number)[0]};
}

Section parse_section(const std::string& value) {
  constexpr std::array<std::string_view, 4> names{"x", "y", "z", "phi"};
  const std::size_t sign = value.find('=');
  const auto* name = std::ranges::find(names, detail::lower_case(value.substr(0, sign)));
  if (sign == std::string::npos || name == names.end())
    throw InputError(fmt::format("--section is '{}'; it takes a plane as in y=0 or phi=0", value));
  return {static_cast<Section::Axis>(name - names.begin()),
          parse_numbers("--section", "AT", value.substr(sign + 1))[0]};
}

void add_end_flags(Flags flags, TraceOptions& t, TimeRequest& time) {
  add_length_flag(flags, "--max-length",
                  "As in 2.5 or 500km; default two diagonals, unless time or steps are limited",
                  &TraceOptions::max_length, t, time);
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
  flags.text(
      "--stop-at", "NAME<V | NAME>V | sphere=X,Y,Z,R",
      "End where an array of the file passes a value, or on a sphere; repeats",
      [&](const std::string& value) { t.stop_at.push_back(parse_stop(value)); }, Repeats::yes);
  flags.text("--section", "x=AT | phi=RADIANS", "Keep only the crossings of this plane",
             [&](const std::string& value) { t.section = parse_section(value); });
  flags.list("--max-crossings", "N", "End after this many crossings of the section",
             [&](const Numbers& n) { t.max_crossings = whole("--max-crossings", n[0], 1); });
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
