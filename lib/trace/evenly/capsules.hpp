#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "trace/evenly/geometry.hpp"
#include "trace/evenly/space.hpp"

namespace clabi::detail::evenly {

/// A chord and a radius that enclose a short stretch of a line. It stands for any number of steps,
/// so that a search costs the same however fine they are.
struct Capsule {
  /// The greatest arc length of a capsule's stretch.
  static constexpr double longest = 0.25;

  Segment chord;
  /// The stretch stays this near its chord.
  double radius = 0;
  /// The arc length from the line's seed to the stretch's middle, negative behind the seed.
  double place = 0;
};

/// The line that is being laid down.
struct OwnLine {
  std::size_t first_capsule = 0;
  /// The line's length if it is a closed loop, and otherwise 0.
  double loop_length = 0;
};

/// The capsules of the lines so far, sorted into buckets by position.
class Capsules {
 public:
  explicit Capsules(const Space& space);

  std::size_t size() const { return links_.size(); }
  const Capsule& operator[](std::size_t index) const { return capsules_[index]; }

  void add(const Capsule& capsule);
  /// Removes all capsules but the first `count`.
  void truncate(std::size_t count);

  /// Whether the seed is a whole spacing from every line.
  bool has_room_for_seed(const Point& seed) const;
  /// Whether the capsule is half a spacing from other lines, and from its own line's other turns.
  bool has_room_for(const Capsule& capsule, const OwnLine& own) const;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// What a search reads of every capsule that it passes.
  struct Link {
    Point middle;
    /// The capsule that was added to the same bucket before this one.
    std::uint32_t previous;
  };

  /// The layer of buckets that holds a coordinate. On a periodic axis it is not wrapped.
  std::int64_t slab_at(std::size_t axis, double coordinate) const;
  /// What a slab adds to the number of a bucket.
  std::size_t offset_of(std::size_t axis, std::int64_t slab) const;
  std::size_t bucket_at(const Point& p) const;
  template <class Test>
  bool any_within(double reach, const Point& centre, const Test& test) const;

  const Space& space_;
  std::array<std::int64_t, 3> slab_counts_{};
  std::array<std::int64_t, 3> strides_{};
  Point slabs_per_unit_{};
  /// Each bucket's newest capsule.
  std::vector<std::uint32_t> newest_;
  std::vector<Link> links_;
  std::deque<Capsule> capsules_;
};

}  // namespace clabi::detail::evenly
