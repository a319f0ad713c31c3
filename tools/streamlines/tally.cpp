#include "streamlines/tally.hpp"

#include <cmath>

#include "field/axes.hpp"

namespace clabi::tools {
namespace {

void count_ends(const LineSummary& line, ReasonCounts& counts) {
  for (const Reason end : {line.forward, line.backward}) {
    if (end != Reason::not_traced && end != Reason::seed_outside)
      ++counts.at(static_cast<std::size_t>(end));
  }
}

}  // namespace

void Tally::add(const Tally& other) {
  for (std::size_t Tally::*member :
       {&Tally::seeds, &Tally::points, &Tally::lines, &Tally::steps, &Tally::still_seeds,
        &Tally::masked_seeds, &Tally::ends_of_masked_seeds, &Tally::long_lines}) {
    this->*member += other.*member;
  }
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    reasons[i] += other.reasons[i];
    ends_of_short_lines[i] += other.ends_of_short_lines[i];
  }
  first_seed_outside = std::min(first_seed_outside, other.first_seed_outside);
}

CellRuler::CellRuler(const Grid& grid) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto cells = static_cast<double>(grid.shape[axis] - 1);
    if (cells == 0) continue;
    const double size =
        std::abs(detail::distance_at(grid, axis, cells) - detail::distance_at(grid, axis, 0)) /
        cells;
    for (std::size_t c = 0; c < 3; ++c) to_cells_.linear[axis][c] = grid.direction[c][axis] / size;
    longest_side_ = std::max(longest_side_, size);
    diagonal_ = std::hypot(diagonal_, cells);
  }
}

bool CellRuler::is_short(std::span<const LocalPoint> line, const Transform& to_world) const {
  double length = 0;
  for (std::size_t i = 1; i < line.size() && length < short_length(); ++i) {
    const Point from = to_world(line[i - 1]);
    const Point to = to_world(line[i]);
    const auto [x, y, z] = to_cells_(Point{to[0] - from[0], to[1] - from[1], to[2] - from[2]});
    length += std::hypot(x, y, z);
  }
  return length < short_length();
}

void LineCounter::add(const Streamlines& batch, std::span<const std::uint64_t> seeds) {
  const auto offsets = batch.offsets();
  const auto summaries = batch.summaries();
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    if (offsets[i + 1] > offsets[i]) ++tally_.lines;
    tally_.steps += summaries[i].steps;
    add_ends(summaries[i], seeds.empty() ? tally_.seeds + i : seeds[i]);
  }
  tally_.seeds += batch.size();
  tally_.points += batch.points().size();
  add_lengths(batch);
}

void LineCounter::add_ends(const LineSummary& line, std::size_t seed) {
  const auto ends = [&](Reason reason) {
    return (line.forward == reason ? 1U : 0U) + (line.backward == reason ? 1U : 0U);
  };
  if (ends(Reason::seed_outside) > 0) {
    ++tally_.reasons[static_cast<std::size_t>(Reason::seed_outside)];
    tally_.first_seed_outside = std::min(tally_.first_seed_outside, seed);
    return;
  }
  count_ends(line, tally_.reasons);
  if (line.steps > 0) return;
  tally_.ends_of_masked_seeds += ends(Reason::invalid_value);
  if (ends(Reason::invalid_value) > 0) {
    ++tally_.masked_seeds;
  } else if (ends(Reason::stagnant) > 0) {
    ++tally_.still_seeds;
  }
}

void LineCounter::add_lengths(const Streamlines& batch) {
  // Two ends may lie close together however far the line went.
  const auto arcs =
      has_ends_only_ ? batch.attribute("arc_length").values : std::span<const float>{};
  const auto went_far = [&](std::size_t i) {
    if (arcs.empty()) return false;
    const auto offsets = batch.offsets();
    const double length = std::abs(arcs[offsets[i]]) + std::abs(arcs[offsets[i + 1] - 1]);
    return length >= ruler_.short_length() * ruler_.longest_side();
  };
  // Evenly spaced lines outnumber their seeds.
  const std::size_t enough = std::max(seed_count_, tally_.seeds) / 10;
  for (std::size_t i = 0; i < batch.size() && tally_.long_lines <= enough; ++i) {
    const auto line = batch.line(i);
    if (line.empty()) continue;
    if (went_far(i) || !ruler_.is_short(line, batch.to_world())) {
      ++tally_.long_lines;
    } else {
      count_ends(batch.summaries()[i], tally_.ends_of_short_lines);
    }
  }
}

}  // namespace clabi::tools
