#pragma once

#include <optional>
#include <span>
#include <vector>

#include "clabi/field/streamlines.hpp"
#include "trace/evenly/stretches.hpp"

namespace clabi::detail::evenly {

/// Half of a traced line, from its seed outward, addressed by arc length. Most lines are cut long
/// before their ends, so a point is converted only when it is needed.
class Path {
 public:
  /// Starts on another half, in the same memory. With a `sign` of -1 it runs from the last of the
  /// points to the first. The points and the space must outlive its use.
  void reset(std::span<const LocalPoint> points, double sign, const Transform& to_world,
             const Space& space);

  /// Returns `arc`, or the path's length if that is less.
  double reach(double arc);
  double length() { return reach(INFINITY); }
  /// Whether the path ends within a chord's length of its start.
  bool comes_back();
  /// Whether the line has all but stopped, as steps in time do before a critical point.
  bool crawls();
  /// The number of steps up to an arc length, with the fraction of the last.
  double steps_to(double arc);

  /// Finds how far the path keeps clear of the lines so far, so that lay() need only look at those
  /// which come later. Threads may do this for several paths at once.
  void look_ahead(const Stretches& laid);
  /// Adds the path's stretches while they have room, and returns the arc length that they cover.
  double lay(const OwnLine& own, Stretches& laid);

 private:
  /// Moves `cursor_` to the step that holds an arc length, and returns the point there.
  Point seek(double arc);
  /// The stretch from one arc length to a greater one, which reach() has given.
  Stretch between(double from, double to);

  std::span<const LocalPoint> traced_;
  double sign_ = 1;
  const Space* space_ = nullptr;
  Transform to_world_;
  std::optional<Transform> to_space_;
  /// The points that are converted so far, and their arc lengths.
  std::vector<Point> points_;
  std::vector<double> arcs_;
  std::size_t cursor_ = 0;
  /// The path's first stretches, which look_ahead() found clear of the first `seen_` that are laid.
  std::vector<Stretch> clear_;
  std::size_t seen_ = 0;
};

}  // namespace clabi::detail::evenly
