#pragma once

// Cuts a traced line where it comes too close, and keeps the rest.

#include <optional>

#include "clabi/field/streamlines.hpp"
#include "clabi/trace/options.hpp"
#include "trace/evenly/path.hpp"

namespace clabi::detail {
struct LineData;
}  // namespace clabi::detail

namespace clabi::detail::evenly {

/// One of a batch's lines.
struct Candidate {
  const Streamlines& lines;
  std::size_t index;
  Direction direction;
  std::uint32_t max_steps;
  /// Whether that limit was only a guess at what the line would need.
  bool is_provisional;

  const LineSummary& summary() const { return lines.summaries()[index]; }
};

/// What stays of the half of a line on one side of its seed.
struct KeptHalf {
  /// The number of steps, which is fractional where the line was cut within one.
  double steps = 0;
  Reason reason = Reason::not_traced;
};

/// `ahead` is the half that is stored after the seed. For a loop that was cut open, `behind` goes
/// back round from the loop's last point.
struct Cut {
  KeptHalf ahead;
  KeptHalf behind;

  std::size_t point_count() const;
};

/// A candidate on the two sides of its seed.
struct Halves {
  /// Starts on another line, in the same memory.
  void reset(const Candidate& line, const Space& space);

  Path onward;
  Path back;
};

/// Does the part of lay_down's work that needs only the lines so far, and changes no result.
/// Threads may call it for several candidates at once.
void look_ahead(const Candidate& line, Halves& halves, const Stretches& laid);

/// Adds to `laid` as much of the line as has room. If that depends on steps which were not
/// traced, it adds and returns nothing.
std::optional<Cut> lay_down(const Candidate& line, Halves& halves, const Space& space,
                            Stretches& laid);

/// Copies what stays of the line, with its attributes.
void append(const Candidate& line, const Cut& cut, bool ends_only, LineData& result);

}  // namespace clabi::detail::evenly
