#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/host_array.hpp"
#include "trace/evenly/geometry.hpp"
#include "trace/evenly/space.hpp"

namespace clabi::detail::evenly {

/// A piece of a line, at most one spacing long. It is held as a few chords however fine the line's
/// steps are, so a search costs the same for any step.
struct Stretch {
  static constexpr double longest = 1;
  static constexpr std::size_t most_chords = 4;
  /// The arc length under each chord but the last, which may be shorter.
  static constexpr double chord_length = longest / most_chords;

  Segment chord(std::size_t i) const { return {knots[i], knots[i + 1]}; }
  Segment span() const { return {knots.front(), knots.back()}; }
  /// No point of the stretch is farther than longest / 2 from this one.
  const Point& middle() const { return knots[most_chords / 2]; }
  /// The arc length from the line's seed to the middle of a chord, negative behind the seed.
  double place(std::size_t i) const {
    const double start = std::abs(from) + chord_length * static_cast<double>(i);
    return std::copysign((start + std::min(start + chord_length, std::abs(to))) / 2, to);
  }

  /// The line stays this near to span().
  float radius = 0;
  std::uint32_t chords = 0;
  /// The ends of the chords. Those that are not needed repeat the last.
  std::array<Point, most_chords + 1> knots{};
  /// The line stays this near to each chord.
  std::array<float, most_chords> radii{};
  /// The arc lengths from the seed to the two ends, negative behind the seed.
  double from = 0;
  double to = 0;
};

/// The line that is being laid down.
struct OwnLine {
  std::size_t first_stretch = SIZE_MAX;
  /// The line's length if it is a closed loop, and otherwise 0.
  double loop_length = 0;
};

/// The stretches of the lines so far, sorted into buckets by position. Any number of threads may
/// search them while none changes them.
class Stretches {
 public:
  explicit Stretches(const Space& space);

  std::size_t size() const { return links_.size(); }
  const Stretch& operator[](std::size_t index) const { return stretches_.span()[index]; }

  void add(const Stretch& stretch);
  /// Removes all stretches but the first `count`.
  void truncate(std::size_t count);

  /// Whether the seed is a whole spacing from every line. If not, `obstacle` becomes a stretch in
  /// its way. Passing that on to a seed nearby mostly saves the search.
  bool has_room_for_seed(const Point& seed, std::size_t& obstacle) const;
  bool has_room_for_seed(const Point& seed) const {
    std::size_t obstacle = 0;
    return has_room_for_seed(seed, obstacle);
  }
  /// Returns the seeds that have room, in their order.
  std::vector<Point> with_room(std::span<const Point> seeds) const;

  /// Whether the stretch is half a spacing from other lines, and from its own line's other turns.
  /// The first `known_clear` stretches are not looked at.
  bool has_room_for(const Stretch& stretch, const OwnLine& own, std::size_t known_clear = 0) const;

 private:
  static constexpr std::int32_t none = -1;

  /// What a search reads of every stretch that it passes.
  struct Link {
    Point middle;
    /// The stretch that was added to the same bucket before this one.
    std::int32_t previous;
  };

  /// The layer of buckets that holds a coordinate. On a periodic axis it is not wrapped.
  std::int64_t slab_at(std::size_t axis, double coordinate) const;
  /// What a slab adds to the number of a bucket.
  std::size_t offset_of(std::size_t axis, std::int64_t slab) const;
  std::size_t bucket_at(const Point& p) const;
  /// The whole periods that bring `p` nearest to `centre`.
  Point shift_towards(const Point& centre, const Point& p) const;
  double squared_gap_to_image(const Point& centre, const Point& p) const;
  double squared_gap(const Point& centre, const Point& p) const;
  template <class Test>
  bool any_within(const Box& box, const Point& centre, double reach, std::size_t first,
                  const Test& test) const;
  bool chords_come_close(const Stretch& stretch, std::size_t index, const OwnLine& own) const;

  const Space& space_;
  bool wraps_ = false;
  /// A period is so short that a stretch can be near to two images of another.
  bool wraps_tightly_ = false;
  std::array<std::int64_t, 3> slab_counts_{};
  std::array<std::int64_t, 3> strides_{};
  Point slabs_per_unit_{};
  /// Each bucket's newest stretch.
  std::vector<std::int32_t> newest_;
  HostArray<Link> links_;
  HostArray<Stretch> stretches_;
};

}  // namespace clabi::detail::evenly
