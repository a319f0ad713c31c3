#pragma once

#include <cstdint>

#include "bench/workloads.hpp"

namespace clabi::tools {

struct Measurement {
  std::uint64_t steps = 0;
  std::uint64_t points = 0;
  /// The median of the runs.
  double seconds = 0;
  int runs = 0;
  /// On a mesh, it includes checking the cells and building the neighbours and the locator.
  double upload_seconds = 0;
  /// The most that the whole process held during the upload and one run.
  double peak_bytes = 0;
  /// 200 MB for the driver, and 1.3 times the field and the lines in host memory. A warped mesh may
  /// take 3 times its arrays, and those lines once.
  double allowed_bytes = 0;
  /// The field, and what the upload and that run added.
  double own_bytes = 0;
  double host_line_bytes = 0;

  /// These are set for a warped mesh only. Its cells are 1 wide, so the lines' length counts cells.
  std::size_t cells = 0;
  double mesh_bytes = 0;
  double length = 0;
};

/// Sets `runs`, and `seconds` to the median of what `run` returns. `repeats` is as for measure().
void time_runs(const std::function<double()>& run, int repeats, Measurement& m);

/// Runs `repeats` times after a run that warms up, or with 0 for about half a second. Throws if the
/// lines are not what the workload asks for.
Measurement measure(const Device& device, const Subject& subject, const Workload& workload,
                    int repeats);

}  // namespace clabi::tools
