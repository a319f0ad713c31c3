#pragma once

#include "clabi/trace/tracer.hpp"
#include "trace/team/team.hpp"

namespace clabi::detail {

/// Opens a Tracer to the library's other parts, the tests and the benchmark.
struct TracerAccess {
  /// Makes a Tracer on a schedule other than the device's best.
  static Tracer make(const Queue& queue, const GeometryMaker& geometry, const Schedule& schedule,
                     const DeviceLimits& limits = {}) {
    return Tracer(std::make_shared<Team>(queue, geometry, schedule, limits));
  }

  /// Waits for the traces in the background first.
  static Team& team(Tracer& tracer) { return *tracer.team_; }
  static const BatchTracer& batches(Tracer& tracer) { return team(tracer).leader().batches(); }
};

}  // namespace clabi::detail
