#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clabi/field/streamlines.hpp"
#include "vtk/steps.hpp"

namespace clabi::detail::filter {

struct Station {
  Point position;
  double time;
};

/// A line as vtkStreamTracer gives it: from a seed, in one direction.
struct Path {
  std::vector<Station> stations;
  /// 1 with the flow, and -1 against it.
  int sign = 1;
  /// A vtkStreamTracer::ReasonForTermination.
  int reason = 0;
  /// The trace ran out of steps before the path did.
  bool is_unfinished = false;
};

/// Traced lines as paths: first all the forward ones, and then all the backward ones.
class Paths {
 public:
  /// The arguments must outlive this.
  Paths(const Streamlines& lines, std::span<const Point> seeds, const Steps& steps,
        const Input& input);

  std::size_t size() const;
  std::size_t seed_of(std::size_t index) const { return index % seeds_.size(); }
  /// Reuses the memory of `path`. Threads may call it at once.
  void get(std::size_t index, Path& path) const;

 private:
  /// The traced points of one path.
  struct Run;

  Station station_at(std::size_t point) const;
  double length_at(std::size_t point) const { return std::abs(lengths_[point]); }
  Station station_within(std::size_t from, std::size_t to, double length, int sign,
                         const Spot& near) const;
  void append(Path& path, const Station& station) const;
  void respace(const Run& run, Path& path) const;
  bool has_whole_step(const Path& path) const;

  const Streamlines& lines_;
  std::span<const Point> seeds_;
  const Steps& steps_;
  const Input& input_;
  Transform to_world_;
  std::span<const LocalPoint> points_;
  std::span<const float> times_;
  std::span<const float> lengths_;
  std::span<const float> velocities_;
};

}  // namespace clabi::detail::filter
