#pragma once

// Counts lines as they pass, for a diagnosis or a report.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "trace/diagnosis/cell_ruler.hpp"

namespace clabi::detail {

/// A count for each Reason, by its number. There is room for reasons to come.
using ReasonCounts = std::array<std::size_t, 16>;

/// What is known of a job's lines. It is plain bytes, so that MPI ranks can exchange it.
struct Tally {
  std::size_t count(Reason reason) const { return reasons[static_cast<std::size_t>(reason)]; }
  /// The number of lines that are not empty.
  std::size_t lines() const { return seeds - count(Reason::seed_outside); }

  /// Counts another share of the same job as well.
  void add(const Tally& other);

  std::size_t seeds = 0;
  std::size_t points = 0;
  std::size_t steps = 0;
  /// The lines' ends. A seed outside has no ends, and counts once.
  ReasonCounts reasons{};
  std::size_t first_seed_outside = SIZE_MAX;
  /// The lines that met the limit on length, in either direction.
  std::size_t lines_at_max_length = 0;
  /// The lines whose fixed steps stalled where the flow goes on. Their summaries do not show that.
  std::size_t not_followed = 0;

  /// The seeds that took no step, and the ends of all the lines without a step.
  std::size_t still_seeds = 0;
  std::size_t masked_seeds = 0;
  ReasonCounts ends_at_seeds{};

  /// These count a sample of the lines, and stop once it is clear that many are long.
  std::size_t long_lines = 0;
  std::size_t short_lines = 0;
  ReasonCounts ends_of_short_lines{};
};

/// Makes one quick pass over the lines' summaries, and reads the points of just a few lines.
class LineCounter {
 public:
  /// `seed_count` is that of the whole job.
  LineCounter(const VectorField& field, bool has_ends_only, std::size_t seed_count)
      : ruler_(field), has_ends_only_(has_ends_only), seed_count_(seed_count) {}

  /// `seeds` are the numbers of the lines' seeds. Without them, the lines follow those before.
  void add(const Streamlines& batch, std::span<const std::uint64_t> seeds = {});
  /// The same for lines whose points are not at hand.
  void add(std::span<const LineSummary> lines, std::span<const std::uint64_t> seeds = {});
  void add_not_followed(std::size_t lines) { tally_.not_followed += lines; }
  const Tally& tally() const { return tally_; }

 private:
  std::uint64_t seed_of(std::size_t line, std::span<const std::uint64_t> seeds) const {
    return seeds.empty() ? tally_.seeds + line : seeds[line];
  }
  void sample_lengths(const Streamlines& batch, std::span<const std::uint64_t> seeds);
  bool is_short(const Streamlines& batch, std::size_t line, std::span<const float> arcs) const;

  CellRuler ruler_;
  bool has_ends_only_;
  std::size_t seed_count_;
  Tally tally_;
};

}  // namespace clabi::detail
