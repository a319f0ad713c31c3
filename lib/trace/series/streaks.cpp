#include "trace/series/streaks.hpp"

#include <algorithm>

namespace clabi::detail {
namespace {

void append_point(const LineData& from, std::size_t point, LineData& to) {
  to.points.extend(1)[0] = from.points.span()[point];
  for (std::size_t i = 0; i < from.attributes.size(); ++i) {
    const std::size_t width = from.attributes[i].components;
    std::ranges::copy(from.attributes[i].values.span().subspan(width * point, width),
                      to.attributes[i].values.extend(width).begin());
  }
}

}  // namespace

void append_streaks(const LineData& particles, std::size_t per_seed, LineData& lines) {
  const auto summaries = particles.summaries.span();
  for (std::size_t first = 0; first < summaries.size(); first += per_seed) {
    const std::size_t before = lines.points.size();
    for (std::size_t i = first; i < first + per_seed; ++i) {
      const Reason reason = std::max(summaries[i].forward, summaries[i].backward);
      // The newest is the seed, which a line has even where the flow is masked.
      if (reason == Reason::max_time || (i == first && reason != Reason::seed_outside))
        append_point(particles, particles.offsets.span()[i + 1] - 1, lines);
    }
    LineSummary summary = summaries[first + per_seed - 1];
    summary.steps =
        static_cast<std::uint32_t>(std::max(lines.points.size(), before + 1) - before - 1);
    lines.summaries.extend(1)[0] = summary;
    lines.offsets.extend(1)[0] = lines.points.size();
  }
}

}  // namespace clabi::detail
