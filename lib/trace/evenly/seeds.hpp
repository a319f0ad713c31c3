#pragma once

// Proposes where new lines may start. The order of the seeds depends on the accepted lines alone.

#include <optional>
#include <vector>

#include "trace/evenly/stretches.hpp"

namespace clabi::detail::evenly {

/// Seeds one spacing to the side of the accepted lines: two ways on a surface, and six in a volume.
class Flanks {
 public:
  Flanks(const Space& space, const Stretches& laid);

  void add_line(std::size_t first_stretch, std::size_t end_stretch);

  /// Returns the next seed that has room on each side of each line, or none when all are used up.
  /// Later seeds on the same side would mostly give the same line again, so they wait a round.
  std::vector<Point> next_round();

 private:
  struct Flank {
    /// These count chords, as if every stretch had the most.
    std::size_t next_chord;
    std::size_t end_chord;
    std::size_t side;
    /// This doubles while seeds give no lines, to get past masked or still flow in few rounds.
    std::size_t seeds_a_round = 1;
    /// Those of the latest round.
    std::vector<Point> seeds{};
  };

  std::optional<Point> seed_beside(const Segment& chord, std::size_t side) const;
  std::optional<Point> seed_on_surface(const Point& start, const Point& tangent) const;
  void propose(Flank& flank) const;

  const Space& space_;
  const Stretches& laid_;
  /// The region's axes, the thinnest first.
  std::array<std::size_t, 3> axes_{0, 1, 2};
  /// The cosine and sine of each side's angle about a line.
  std::vector<std::array<double, 2>> sides_;
  std::vector<Flank> flanks_;
};

/// Seeds at most half a spacing apart throughout the region or the patches, to find islands that no
/// line borders.
class Sweep {
 public:
  Sweep(const Space& space, const Stretches& laid);

  /// Tries a bounded number of places, and returns those that have room. So it may return none
  /// before the sweep is done.
  std::vector<Point> next();
  bool is_done() const { return patch_number_ == patch_count_; }
  double part_done() const;

 private:
  static constexpr std::size_t most_places = std::size_t{1} << 16U;

  void enter_patch();
  void add_row();

  const Space& space_;
  const Stretches& laid_;
  /// A grid's region counts as one patch.
  std::size_t patch_count_;
  std::size_t patch_number_ = 0;
  Patch patch_;
  /// These count the seeds of the current patch, whose rows run along the first axis.
  std::array<std::size_t, 3> counts_{};
  std::size_t total_ = 1;
  std::size_t next_ = 0;
  /// Those of the latest call.
  std::vector<Point> places_;
};

}  // namespace clabi::detail::evenly
