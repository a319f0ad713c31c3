#include "trace/diagnosis/tally.hpp"

#include <cmath>

#include "field/lines/quantities.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t reason_slots = std::tuple_size_v<ReasonCounts>;
/// About this many of a job's lines have their length measured.
constexpr std::size_t length_samples = 1024;

void count_ends(const LineSummary& line, std::size_t lines, ReasonCounts& counts) {
  for (const Reason end : {line.forward, line.backward}) {
    if (end != Reason::not_traced) counts.at(static_cast<std::size_t>(end)) += lines;
  }
}

bool has_end(const LineSummary& line, Reason reason) {
  return line.forward == reason || line.backward == reason;
}

/// Lines are of one kind if they have the same two ends, and all or none of them have steps.
std::size_t kind_of_line(const LineSummary& line) {
  const auto slot = [](Reason end) { return static_cast<std::size_t>(end) % reason_slots; };
  return 2 * (slot(line.forward) * reason_slots + slot(line.backward)) + (line.steps > 0 ? 1 : 0);
}

void add_lines_of_kind(std::size_t kind, std::size_t count, Tally& tally) {
  const LineSummary line{0, static_cast<std::uint32_t>(kind % 2),
                         static_cast<Reason>(kind / 2 / reason_slots),
                         static_cast<Reason>(kind / 2 % reason_slots)};
  if (has_end(line, Reason::seed_outside)) {
    tally.reasons[static_cast<std::size_t>(Reason::seed_outside)] += count;
    return;
  }
  count_ends(line, count, tally.reasons);
  if (has_end(line, Reason::max_length)) tally.lines_at_max_length += count;
  if (line.steps > 0) return;
  count_ends(line, count, tally.ends_at_seeds);
  if (has_end(line, Reason::invalid_value)) {
    tally.masked_seeds += count;
  } else if (has_end(line, Reason::stagnant)) {
    tally.still_seeds += count;
  }
}

std::span<const float> arc_lengths_of(const Streamlines& lines) {
  for (const Attribute& attribute : lines.attributes()) {
    const QuantityInfo* info = find_quantity(attribute.name);
    if (info != nullptr && info->quantity == Quantity::arc_length) return attribute.values;
  }
  return {};
}

}  // namespace

void Tally::add(const Tally& other) {
  for (std::size_t Tally::*member :
       {&Tally::seeds, &Tally::points, &Tally::steps, &Tally::lines_at_max_length,
        &Tally::not_followed, &Tally::still_seeds, &Tally::masked_seeds, &Tally::long_lines,
        &Tally::short_lines}) {
    this->*member += other.*member;
  }
  for (ReasonCounts Tally::*member :
       {&Tally::reasons, &Tally::ends_at_seeds, &Tally::ends_of_short_lines}) {
    for (std::size_t i = 0; i < reason_slots; ++i) (this->*member)[i] += (other.*member)[i];
  }
  first_seed_outside = std::min(first_seed_outside, other.first_seed_outside);
}

void LineCounter::add(const Streamlines& batch, std::span<const std::uint64_t> seeds) {
  sample_lengths(batch, seeds);
  add(batch.summaries(), seeds);
  tally_.points += batch.points().size();
}

void LineCounter::add(std::span<const LineSummary> lines, std::span<const std::uint64_t> seeds) {
  // This loop is all that most lines cost, so it has no branch.
  std::array<std::size_t, 2 * reason_slots * reason_slots> kinds{};
  std::size_t steps = 0;
  for (const LineSummary& line : lines) {
    ++kinds[kind_of_line(line)];
    steps += line.steps;
  }
  const std::size_t outside_before = tally_.count(Reason::seed_outside);
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    if (kinds[kind] > 0) add_lines_of_kind(kind, kinds[kind], tally_);
  }
  std::size_t outside = tally_.count(Reason::seed_outside) - outside_before;
  for (std::size_t i = 0; outside > 0; ++i) {
    if (!has_end(lines[i], Reason::seed_outside)) continue;
    tally_.first_seed_outside = std::min<std::size_t>(tally_.first_seed_outside, seed_of(i, seeds));
    --outside;
  }
  tally_.steps += steps;
  tally_.seeds += lines.size();
}

void LineCounter::sample_lengths(const Streamlines& batch, std::span<const std::uint64_t> seeds) {
  // Multiples of the golden ratio pick seeds evenly, where a stride could fall in step with a
  // lattice. They pick the same seeds however the job is shared out.
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const std::uint64_t threshold =
      seed_count_ > length_samples ? UINT64_MAX / seed_count_ * length_samples : UINT64_MAX;
  const std::size_t enough = std::min(seed_count_, length_samples) / 8;
  const std::span<const float> arcs = arc_lengths_of(batch);
  const std::span<const LineSummary> lines = batch.summaries();
  for (std::size_t i = 0; i < lines.size() && tally_.long_lines <= enough; ++i) {
    if (seed_of(i, seeds) * golden_ratio > threshold || batch.line(i).empty()) continue;
    if (is_short(batch, i, arcs)) {
      ++tally_.short_lines;
      count_ends(lines[i], 1, tally_.ends_of_short_lines);
    } else {
      ++tally_.long_lines;
    }
  }
}

bool LineCounter::is_short(const Streamlines& batch, std::size_t line,
                           std::span<const float> arcs) const {
  // In the time that it was given, a drifter on a coarse grid may well stay within one cell.
  const LineSummary& ends = batch.summaries()[line];
  const bool has_lasted = ends.forward == Reason::max_time || ends.backward == Reason::max_time;
  const double part = has_lasted ? 0.005 : 1;
  if (!ruler_.is_short(batch.line(line), batch.to_world(), part)) return false;
  if (!has_ends_only_) return true;
  // Two ends may lie close together however far the line went.
  if (arcs.empty()) return ends.steps <= 2;
  const auto offsets = batch.offsets();
  const double length = std::abs(arcs[offsets[line]]) + std::abs(arcs[offsets[line + 1] - 1]);
  return length < part * ruler_.short_length() * ruler_.longest_side();
}

}  // namespace clabi::detail
