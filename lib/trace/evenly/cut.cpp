#include "trace/evenly/cut.hpp"

#include "field/lines/quantities.hpp"
#include "field/storage.hpp"

namespace clabi::detail::evenly {
namespace {

std::size_t segment_count(const KeptHalf& half) {
  return static_cast<std::size_t>(std::ceil(half.steps));
}

/// Numbers along one line, `width` for each point.
struct Track {
  std::span<const float> values;
  std::size_t width;
  /// Whether the values grow with each lap of a loop, as time does.
  bool accumulates;

  /// Interpolates at a fractional point number. A negative one is in the lap before.
  double at(double position, std::size_t component) const {
    const std::size_t last = values.size() / width - 1;
    const auto value = [&](std::size_t point) -> double {
      return values[point * width + component];
    };
    const double lap = position < 0 && accumulates ? value(last) - value(0) : 0;
    if (position < 0) position += static_cast<double>(last);
    const auto before = static_cast<std::size_t>(position);
    const double part = position - static_cast<double>(before);
    return (part > 0 ? std::lerp(value(before), value(before + 1), part) : value(before)) - lap;
  }

  /// Writes the values at the points that a cut keeps.
  void sample(const Cut& cut, std::size_t seed, bool ends_only, float* out) const {
    const auto write_at = [&](double position) {
      for (std::size_t c = 0; c < width; ++c) *out++ = static_cast<float>(at(position, c));
    };
    write_at(static_cast<double>(seed) - cut.behind.steps);
    if (!ends_only) {
      const auto first = static_cast<std::ptrdiff_t>(seed + 1 - segment_count(cut.behind));
      for (std::ptrdiff_t point = first; point < 0; ++point) write_at(static_cast<double>(point));
      const auto begin = static_cast<std::size_t>(std::max<std::ptrdiff_t>(first, 0));
      const std::size_t end = seed + segment_count(cut.ahead);
      out = std::ranges::copy(values.subspan(begin * width, (end - begin) * width), out).out;
    }
    write_at(static_cast<double>(seed) + cut.ahead.steps);
  }
};

bool accumulates(const Attribute& attribute) {
  const QuantityInfo* info = find_quantity(attribute.name);
  return info != nullptr &&
         (info->quantity == Quantity::time || info->quantity == Quantity::arc_length);
}

}  // namespace

std::size_t Cut::point_count() const { return segment_count(behind) + 1 + segment_count(ahead); }

void Halves::reset(const Candidate& line, const Space& space) {
  const auto points = line.lines.line(line.index);
  if (points.size() < 2) return;
  const std::size_t seed = line.summary().seed_place;
  onward.reset(points.subspan(seed), 1, line.lines.to_world(), space);
  back.reset(points.first(seed + 1), -1, line.lines.to_world(), space);
}

void look_ahead(const Candidate& line, Halves& halves, const Stretches& laid) {
  if (line.lines.line(line.index).size() < 2) return;
  halves.onward.look_ahead(laid);
  halves.back.look_ahead(laid);
}

std::optional<Cut> lay_down(const Candidate& line, Halves& halves, const Space& space,
                            Stretches& laid) {
  const auto points = line.lines.line(line.index);
  if (points.size() < 2) return Cut{};
  const LineSummary& summary = line.summary();
  const std::size_t first_stretch = laid.size();

  const auto keep = [&](Path& path, Reason reason, double loop_length) -> std::optional<KeptHalf> {
    const double arc = path.lay({first_stretch, loop_length}, laid);
    // A cut near the last point is in doubt too: a few more steps may close a loop.
    if (reason == Reason::max_steps && line.is_provisional && path.reach(arc + 1) < arc + 1 &&
        !path.crawls()) {
      laid.truncate(first_stretch);
      return std::nullopt;
    }
    const double steps = path.steps_to(arc);
    // A sliver of a step would round to a repeated point.
    const double whole = std::floor(steps);
    return KeptHalf{steps - whole < 0.01 ? whole : steps,
                    path.reach(arc + 1) > arc ? Reason::too_close : reason};
  };

  const Reason reason = line.direction == Direction::backward ? summary.backward : summary.forward;
  // A line may also end as a loop on a cycle that it was drawn into, far from its seed.
  const bool closes =
      summary.seed_place == 0 && reason == Reason::closed_loop && halves.onward.comes_back();
  const auto ahead = keep(halves.onward, reason, closes ? halves.onward.length() : 0);
  if (!ahead) return std::nullopt;
  if (line.direction != Direction::both) return Cut{*ahead, {}};

  const bool is_cut_open = closes && ahead->reason == Reason::too_close;
  if (is_cut_open) halves.back.reset(points, -1, line.lines.to_world(), space);
  const auto behind = keep(halves.back, summary.backward, 0);
  if (!behind) return std::nullopt;
  return Cut{*ahead, *behind};
}

void append(const Candidate& line, const Cut& cut, bool ends_only, LineData& result) {
  const std::size_t seed = line.summary().seed_place;
  const std::size_t count = ends_only ? 2 : cut.point_count();
  const auto points = line.lines.line(line.index);
  // Points count as accumulating: a lap ends only near its start, yet a loop's two parts must meet.
  Track{{points.data()->data(), 3 * points.size()}, 3, true}.sample(
      cut, seed, ends_only, result.points.extend(count).data()->data());

  const std::size_t first = line.lines.offsets()[line.index];
  auto kept = result.attributes.begin();
  for (const Attribute& attribute : line.lines.attributes()) {
    const std::size_t width = attribute.components;
    Track{attribute.values.subspan(first * width, points.size() * width), width,
          accumulates(attribute)}
        .sample(cut, seed, ends_only, (kept++)->values.extend(count * width).data());
  }

  const std::size_t before_seed = std::min(segment_count(cut.behind), count - 1);
  const bool backward = line.direction == Direction::backward;
  result.offsets.extend(1)[0] = result.points.size();
  result.summaries.extend(1)[0] = {
      static_cast<std::uint32_t>(before_seed), static_cast<std::uint32_t>(cut.point_count() - 1),
      (backward ? cut.behind : cut.ahead).reason, (backward ? cut.ahead : cut.behind).reason};
}

}  // namespace clabi::detail::evenly
