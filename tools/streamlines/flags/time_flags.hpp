#pragma once

#include <functional>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "clabi/trace/options.hpp"
#include "common/flags.hpp"

namespace clabi::tools {

struct TimeRequest {
  /// Says whether lines are traced through a series, and not in one snapshot.
  bool is_unsteady() const { return pathlines || streaklines || !ftle.empty(); }
  /// Sets the options whose values may have units, which only the field can convert.
  void complete(TraceOptions& options, const VectorField& field) const;

  bool pathlines = false;
  bool streaklines = false;
  /// These are the counts of --ftle.
  std::vector<std::size_t> ftle;
  std::vector<std::function<void(TraceOptions&, const VectorField&)>> settings;
};

/// Declares a flag that takes a duration. A plain number is stored in `options` at once.
void add_duration_flag(Flags flags, const std::string& flag, const std::string& help,
                       std::optional<double> TraceOptions::*member, TraceOptions& options,
                       TimeRequest& request);

/// The same for a length.
void add_length_flag(Flags flags, const std::string& flag, const std::string& help,
                     std::optional<double> TraceOptions::*member, TraceOptions& options,
                     TimeRequest& request);

void add_time_flags(Flags flags, TraceOptions& options, TimeRequest& request);
/// Throws InputError for flags of time that do not go together, and sets their defaults.
void settle_time_flags(const CommandLine& line, TraceOptions& options, const TimeRequest& request);

}  // namespace clabi::tools
