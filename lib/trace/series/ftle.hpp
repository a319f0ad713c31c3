#pragma once

#include "clabi/trace/ftle.hpp"
#include "clabi/trace/options.hpp"
#include "field/series/ftle_sink.hpp"

namespace clabi::detail {

/// The steps of trace_ftle, for a caller that traces the particles in its own way.
class FtleJob {
 public:
  /// Throws InputError for options that make no FTLE.
  FtleJob(const VectorField& field, const std::array<std::size_t, 3>& counts,
          const TraceOptions& given);

  const Grid& lattice() const { return lattice_; }
  const TraceOptions& options() const { return options_; }
  /// It takes the lines of the lattice's points.
  LineSink& sink() { return sink_; }
  /// Warns of the particles that were lost.
  FtleField finish() const;

 private:
  Grid lattice_;
  TraceOptions options_;
  double duration_;
  FtleSink sink_;
};

}  // namespace clabi::detail
