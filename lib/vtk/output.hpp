#pragma once

#include <vtkPolyData.h>
#include <vtkStreamTracer.h>

#include <functional>
#include <span>
#include <vector>

#include "vtk/paths.hpp"

namespace clabi::detail::filter {

/// How much of a path goes into the output, and why no more does.
struct Ending {
  std::size_t points = 0;
  int reason = 0;
  bool is_unfinished = false;
};

std::vector<Ending> find_endings(const Paths& paths);

/// One of vtkStreamTracer's custom termination callbacks.
struct EndRule {
  bool (*applies)(void* data, vtkPoints* points, vtkDataArray* velocities, int sign);
  void* data;
  int reason;
};

/// Ends each path at the first point where a rule applies. They run on the calling thread.
void apply_rules(std::span<const EndRule> rules, const Paths& paths, const Input& input,
                 std::span<Ending> endings);

struct OutputSource {
  vtkStreamTracer& settings;
  vtkDataSet& data;
  const char* vectors_name;
  const Input& input;
  const Paths& paths;
  std::span<const Ending> endings;
  /// The index in the source of each seed that was traced.
  std::span<const int> seed_ids;
};

/// `on_progress` runs on the calling thread, and may throw.
void fill_output(const OutputSource& source, vtkPolyData& output,
                 const std::function<void(double)>& on_progress);

}  // namespace clabi::detail::filter
