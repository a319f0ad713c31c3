#pragma once

// Proposes where new lines may start. The order of the seeds depends on the accepted lines alone.

#include <optional>
#include <vector>

#include "trace/evenly/capsules.hpp"

namespace clabi::detail::evenly {

/// Seeds one spacing to the side of the accepted lines: two ways on a surface, and six in a volume.
class Flanks {
 public:
  Flanks(const Space& space, const Capsules& capsules);

  void add_line(std::size_t first_capsule, std::size_t end_capsule);

  /// Returns the next seed that has room on each side of each line, or none when all are used up.
  /// Later seeds on the same side would mostly give the same line again, so they wait a round.
  std::vector<Point> next_round();

 private:
  struct Flank {
    std::size_t next_capsule;
    std::size_t end_capsule;
    std::size_t side;
    /// This doubles while seeds give no lines, to get past masked or still flow in few rounds.
    std::size_t seeds_a_round = 1;
    std::optional<Point> last_seed{};
  };

  std::optional<Point> seed_beside(const Segment& chord, std::size_t side) const;
  std::optional<Point> seed_on_surface(const Point& start, const Point& tangent) const;
  void propose(Flank& flank, std::vector<Point>& seeds) const;

  const Space& space_;
  const Capsules& capsules_;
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
  Sweep(const Space& space, const Capsules& capsules);

  /// Returns up to `count` more seeds that have room. One call tries a bounded number of places, so
  /// it may return none before the sweep is done.
  std::vector<Point> next(std::size_t count);
  bool is_done() const { return patch_number_ == patch_count_; }
  double part_done() const;

 private:
  void enter_patch();
  Point seed(std::size_t number) const;

  const Space& space_;
  const Capsules& capsules_;
  /// A grid's region counts as one patch.
  std::size_t patch_count_;
  std::size_t patch_number_ = 0;
  Patch patch_;
  /// These count the seeds of the current patch.
  std::array<std::size_t, 3> counts_{};
  std::size_t total_ = 1;
  std::size_t next_ = 0;
};

}  // namespace clabi::detail::evenly
