#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "trace/evenly/geometry.hpp"
#include "trace/evenly/space.hpp"

namespace clabi::detail::evenly {

/// A short stretch of a line. It stands for any number of steps, so that a search costs the same
/// however fine they are.
struct Piece {
  static constexpr double longest = 0.25;

  Segment chord;
  /// The stretch stays this near its chord.
  double radius = 0;
  /// The arc length from the line's seed to the stretch's middle, negative behind the seed.
  double place = 0;
};

/// The line that is being laid down.
struct OwnLine {
  std::size_t first_piece = 0;
  /// Its length if it is closed, or else 0.
  double loop_length = 0;
};

/// The pieces of the lines so far, sorted into buckets by position.
class Pieces {
 public:
  explicit Pieces(const Space& space);

  std::size_t size() const { return links_.size(); }
  const Piece& operator[](std::size_t index) const { return pieces_[index]; }

  void add(const Piece& piece);
  /// Takes back all but the first `count`.
  void truncate(std::size_t count);

  /// Whether it is a whole spacing from every line.
  bool has_room_for_seed(const Point& seed) const;
  /// Whether it is half a spacing from every other line, and from its own line's other turns.
  bool has_room_for(const Piece& piece, const OwnLine& own) const;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// What a search reads of every piece that it passes.
  struct Link {
    Point middle;
    /// The one that its bucket had before it.
    std::uint32_t previous;
  };

  /// Past the ends of an axis that wraps, it goes on counting.
  std::int64_t slab_at(std::size_t axis, double coordinate) const;
  /// A slab's part of the number of a bucket.
  std::size_t offset_of(std::size_t axis, std::int64_t slab) const;
  std::size_t bucket_at(const Point& p) const;
  template <class Test>
  bool any_within(double reach, const Point& centre, const Test& test) const;

  const Space& space_;
  std::array<std::int64_t, 3> slab_counts_{};
  std::array<std::int64_t, 3> strides_{};
  Point slabs_per_unit_{};
  /// Each bucket's newest piece.
  std::vector<std::uint32_t> newest_;
  std::vector<Link> links_;
  std::deque<Piece> pieces_;
};

}  // namespace clabi::detail::evenly
