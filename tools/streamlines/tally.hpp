#pragma once

// What is counted of the lines as they pass, for the report and the warnings.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clabi/field/grid.hpp"
#include "clabi/field/streamlines.hpp"

namespace clabi::tools {

/// Measures lengths in the grid's average cell.
class CellRuler {
 public:
  explicit CellRuler(const Grid& grid);

  double longest_side() const { return longest_side_; }
  /// A line below this length shows nothing of the flow.
  double short_length() const { return std::min(2.0, diagonal_ / 10); }

  bool is_short(std::span<const LocalPoint> line, const Transform& to_world) const;

 private:
  Transform to_cells_{.linear = {}};
  double longest_side_ = 0;
  double diagonal_ = 0;
};

/// By the reason's number.
using ReasonCounts = std::array<std::size_t, static_cast<std::size_t>(Reason::too_close) + 1>;

struct Tally {
  std::size_t count(Reason reason) const { return reasons[static_cast<std::size_t>(reason)]; }

  /// Counts another share of the same job as well.
  void add(const Tally& other);

  std::size_t seeds = 0;
  std::size_t points = 0;
  /// Those that are not empty.
  std::size_t lines = 0;
  std::size_t steps = 0;
  /// Of the lines' ends. A seed outside has no ends, and counts once.
  ReasonCounts reasons{};
  std::size_t first_seed_outside = SIZE_MAX;

  /// Seeds that took no step, and the ends that the masked ones have.
  std::size_t still_seeds = 0;
  std::size_t masked_seeds = 0;
  std::size_t ends_of_masked_seeds = 0;

  /// These two stop once more than a tenth of all seeds have long lines.
  std::size_t long_lines = 0;
  ReasonCounts ends_of_short_lines{};
};

class LineCounter {
 public:
  /// `seed_count` is that of the whole job.
  LineCounter(const Grid& grid, bool has_ends_only, std::size_t seed_count)
      : ruler_(grid), has_ends_only_(has_ends_only), seed_count_(seed_count) {}

  /// Without their `seeds`' numbers, the lines follow those before.
  void add(const Streamlines& batch, std::span<const std::uint64_t> seeds = {});
  const Tally& tally() const { return tally_; }

 private:
  void add_ends(const LineSummary& line, std::size_t seed);
  void add_lengths(const Streamlines& batch);

  CellRuler ruler_;
  bool has_ends_only_;
  std::size_t seed_count_;
  Tally tally_;
};

}  // namespace clabi::tools
