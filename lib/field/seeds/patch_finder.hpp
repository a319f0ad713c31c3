#pragma once

#include <cmath>
#include <vector>

#include "field/seeds/patches.hpp"

namespace clabi::detail {

/// Finds the nearest point of a surface or a section.
class PatchFinder {
 public:
  struct Foot {
    Point point{};
    /// It is that of Patch::normal().
    Point normal{};
    /// It is infinite if there are no patches.
    double distance = HUGE_VAL;
  };

  /// The patches must outlive this.
  explicit PatchFinder(const Patches& patches);

  Foot nearest(const Point& p) const;

 private:
  void search(std::size_t node, const Point& p, Foot& best) const;

  const Patches& patches_;
  /// Node n has the children 2 n and 2 n + 1. The second half are the leaves, each around a run of
  /// patches, which lie along a Hilbert curve.
  std::vector<Box> boxes_;
};

}  // namespace clabi::detail
