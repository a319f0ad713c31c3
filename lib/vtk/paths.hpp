#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clabi/field/streamlines.hpp"
#include "vtk/cells.hpp"
#include "vtk/steps.hpp"

namespace clabi::detail::filter {

struct Station {
  Point position;
  double time;
  /// The index of a traced point, plus the part of the way to the next one.
  double place = 0;
};

/// Interpolates one component of an attribute of the traced points.
inline double value_at(const Station& station, std::span<const float> values,
                       std::size_t components = 1, std::size_t component = 0) {
  const auto whole = static_cast<std::ptrdiff_t>(station.place);
  const auto point = static_cast<std::size_t>(whole);
  const double part = station.place - static_cast<double>(whole);
  const double first = values[point * components + component];
  return part == 0 ? first : first + part * (values[(point + 1) * components + component] - first);
}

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

  const Streamlines& lines() const { return lines_; }
  std::size_t size() const;
  std::size_t seed_of(std::size_t index) const { return index % seeds_.size(); }
  /// Reuses the memory of `path`. Threads may call it at once.
  void get(std::size_t index, Path& path) const;

 private:
  /// The traced points of one path.
  struct Run;

  Station station_at(std::size_t point) const;
  double length_at(std::size_t point) const { return std::abs(lengths_[point]); }
  /// Gives the world length of one unit of a step from here. `spot` is a hint, and may be moved.
  double unit_at(const Station& station, Spot& spot) const;
  Station station_within(std::size_t from, std::size_t to, double length, int sign,
                         Spot& middle) const;
  /// Gives the velocity at a traced point. `middle` is the middle of a step that ends there.
  Point velocity_at(std::size_t point, const Spot& middle) const;
  void append(Path& path, const Station& station) const;
  void respace(const Run& run, Path& path) const;
  bool has_whole_step(const Path& path) const;

  const Streamlines& lines_;
  std::span<const Point> seeds_;
  const Steps& steps_;
  const Input& input_;
  /// This is null for a mesh.
  const GridInput* grid_;
  bool has_hidden_cells_;
  double narrowest_;
  /// What unit_at gives, or 0 if that differs from cell to cell.
  double constant_unit_ = 0;
  Transform to_world_;
  std::span<const LocalPoint> points_;
  std::span<const float> times_;
  std::span<const float> lengths_;
  std::span<const float> velocities_;
  std::span<const float> cell_lengths_;
};

}  // namespace clabi::detail::filter
