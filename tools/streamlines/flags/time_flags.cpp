#include "streamlines/flags/time_flags.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "clabi/io/read.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "support/parse_number.hpp"

namespace clabi::tools {
namespace {

using TimeMember = std::optional<double> TraceOptions::*;
using ParseTime = double (*)(std::string_view, const VectorField&);

void add_flag_with_units(Flags flags, const std::string& flag, const char* form,
                         const std::string& help, TimeMember member, ParseTime parse,
                         TraceOptions& options, TimeRequest& request) {
  flags.text(flag, form, help, [=, &options, &request](const std::string& text) {
    if (text.find_first_of("0123456789") == std::string::npos || detail::parse_number(text)) {
      options.*member = parse_numbers(flag, form, text)[0];
      return;
    }
    request.settings.emplace_back([=](TraceOptions& settled, const VectorField& field) {
      try {
        settled.*member = parse(text, field);
      } catch (const InputError& error) {
        throw InputError(detail::phrase("{}: {}", flag, error.message()));
      }
    });
  });
}

double time_in_series(std::string_view text, const VectorField& first) {
  return parse_time(text, detail::FieldAccess::make(detail::FieldAccess::series(first)));
}

}  // namespace

void TimeRequest::complete(TraceOptions& options, const VectorField& field) const {
  for (const auto& set : settings) set(options, field);
}

void add_duration_flag(Flags flags, const std::string& flag, const std::string& help,
                       TimeMember member, TraceOptions& options, TimeRequest& request) {
  add_flag_with_units(std::move(flags), flag, "DURATION", help, member, parse_duration, options,
                      request);
}

void add_length_flag(Flags flags, const std::string& flag, const std::string& help,
                     TimeMember member, TraceOptions& options, TimeRequest& request) {
  add_flag_with_units(std::move(flags), flag, "L", help, member, parse_length, options, request);
}

void add_time_flags(Flags flags, TraceOptions& options, TimeRequest& request) {
  flags.toggle("--pathlines", "Follow particles through all the file's times", request.pathlines);
  flags.toggle("--streaklines", "Join each seed's particles where they are at the end",
               request.streaklines);
  flags.list("--ftle", "NX,NY[,NZ]",
             "Write finite-time Lyapunov exponents on this lattice, as .vti or .npz",
             [&](const Numbers& n) {
               for (const double count : n) request.ftle.push_back(whole("--ftle", count, 1));
             });
  add_flag_with_units(
      flags, "--start-time", "T",
      "On the file's axis of time, or a date; default the first, or backward the last",
      &TraceOptions::start_time, time_in_series, options, request);
  add_flag_with_units(flags, "--end-time", "T", "End all lines then, whenever they were released",
                      &TraceOptions::end_time, time_in_series, options, request);
  add_duration_flag(flags, "--release-every", "Release the seeds again and again",
                    &TraceOptions::release_every, options, request);
  add_duration_flag(flags, "--record-every", "Keep points at even times, and not after each step",
                    &TraceOptions::record_every, options, request);
}

void settle_time_flags(const CommandLine& line, TraceOptions& options, const TimeRequest& request) {
  line.refuse_together("--pathlines", "--streaklines", "leave one out");
  for (const char* flag : {"--pathlines", "--streaklines"})
    line.refuse_together(flag, "--evenly-spaced", "that is for streamlines, so give seeds instead");
  for (const char* flag : {"--start-time", "--end-time", "--release-every", "--record-every"}) {
    if (line.has(flag) && !request.is_unsteady())
      throw InputError(fmt::format("{} is for a flow that changes; add --pathlines", flag));
  }
  for (const char* flag :
       {"--seed", "--seeds", "--seed-grid", "--seed-random", "--seed-line", "--seed-plane",
        "--seed-sphere", "--evenly-spaced", "--attributes", "--color-by"}) {
    line.refuse_together("--ftle", flag, "it has its own lattice, and writes no lines");
  }
  if (!request.is_unsteady()) return;
  options.streaklines = request.streaklines;
  if (!line.has("--direction")) options.direction = Direction::forward;
  if (options.direction == Direction::both && !request.ftle.empty())
    throw InputError("--ftle runs forward or backward; give --direction one of those");
}

}  // namespace clabi::tools
