#include "trace/evenly/cut.hpp"

#include "field/lines/quantities.hpp"
#include "field/storage.hpp"

namespace clabi::detail::evenly {
namespace {

/// Half of a line, from its seed outward, addressed by arc length.
class Path {
 public:
  template <class Iterator>
  Path(Iterator first, const Iterator& last, const Transform& to_world, const Space& space) {
    for (; first != last; ++first) {
      const Point p = space.from_world(to_world(*first));
      arcs_.push_back(points_.empty() ? 0 : arcs_.back() + norm(p - points_.back()));
      points_.push_back(p);
    }
  }

  double length() const { return arcs_.back(); }
  std::size_t steps() const { return points_.size() - 1; }
  Point span() const { return points_.back() - points_.front(); }

  /// Whether the line has all but stopped, as steps in time do before a critical point.
  bool crawls() const {
    return steps() >= 10'000 && length() - arcs_[steps() / 2] < Capsule::longest;
  }

  double steps_to(double arc) const {
    if (arc >= length()) return static_cast<double>(steps());
    const std::size_t i = point_before(arc);
    return static_cast<double>(i) + (arc - arcs_[i]) / (arcs_[i + 1] - arcs_[i]);
  }

  Capsule capsule(double from, double to, double sign) const {
    Capsule capsule{{at(from), at(to)}, 0, sign * (from + to) / 2};
    for (std::size_t i = point_before(from) + 1; i < arcs_.size() && arcs_[i] < to; ++i)
      capsule.radius = std::max(capsule.radius, distance(capsule.chord, points_[i]));
    return capsule;
  }

 private:
  std::size_t point_before(double arc) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(arcs_, arc) - arcs_.begin()) - 1;
  }

  Point at(double arc) const {
    if (arc >= length()) return points_.back();
    const std::size_t i = point_before(arc);
    return Segment{points_[i], points_[i + 1]}.at((arc - arcs_[i]) / (arcs_[i + 1] - arcs_[i]));
  }

  std::vector<Point> points_;
  std::vector<double> arcs_;
};

/// Adds the path's capsules while they have room, and returns the arc length that they cover.
double walk(const Path& path, double sign, const OwnLine& own, Capsules& capsules) {
  const auto has_room = [&](double from, double to) {
    return capsules.has_room_for(path.capsule(from, to, sign), own);
  };
  double from = 0;
  while (from < path.length()) {
    const double to = std::min(from + Capsule::longest, path.length());
    const Capsule capsule = path.capsule(from, to, sign);
    if (capsules.has_room_for(capsule, own)) {
      capsules.add(capsule);
      from = to;
      continue;
    }
    double clear = from;
    for (int parts = 2; parts <= 16; parts *= 2) {
      const double farther = clear + (to - from) / parts;
      if (has_room(from, farther)) clear = farther;
    }
    if (clear > from) capsules.add(path.capsule(from, clear, sign));
    return clear;
  }
  return from;
}

/// Whether the line came back to its seed, and not just to a cycle that it was drawn into.
bool is_loop(const Path& path, Reason reason) {
  return reason == Reason::closed_loop && norm(path.span()) < Capsule::longest;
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

  void sample(std::span<const double> positions, float* out) const {
    for (const double position : positions) {
      for (std::size_t c = 0; c < width; ++c) *out++ = static_cast<float>(at(position, c));
    }
  }
};

bool accumulates(const Attribute& attribute) {
  const QuantityInfo* info = find_quantity(attribute.name);
  return info != nullptr &&
         (info->quantity == Quantity::time || info->quantity == Quantity::arc_length);
}

std::size_t segment_count(const KeptHalf& half) {
  return static_cast<std::size_t>(std::ceil(half.steps));
}

/// The points that are kept, as fractional numbers of the points that were traced.
std::vector<double> positions_of(const Cut& cut, double seed, bool ends_only) {
  std::vector<double> positions{seed - cut.behind.steps};
  for (std::size_t i = 1; i + 1 < cut.point_count() && !ends_only; ++i)
    positions.push_back(seed - std::ceil(cut.behind.steps) + static_cast<double>(i));
  positions.push_back(seed + cut.ahead.steps);
  return positions;
}

}  // namespace

std::size_t Cut::point_count() const { return segment_count(behind) + 1 + segment_count(ahead); }

std::optional<Cut> lay_down(const Candidate& line, const Space& space, Capsules& capsules) {
  const auto points = line.lines.line(line.index);
  if (points.size() < 2) return Cut{};
  const Transform& to_world = line.lines.to_world();
  const LineSummary& summary = line.summary();
  const std::size_t first_capsule = capsules.size();

  const auto keep = [&](const Path& path, double sign, Reason reason,
                        double loop_length) -> std::optional<KeptHalf> {
    const double arc = walk(path, sign, {first_capsule, loop_length}, capsules);
    // A cut near the last point is in doubt too: a few more steps may close a loop.
    if (reason == Reason::max_steps && line.is_provisional && arc > path.length() - 1 &&
        !path.crawls()) {
      capsules.truncate(first_capsule);
      return std::nullopt;
    }
    const double steps = path.steps_to(arc);
    // A sliver of a step would round to a repeated point.
    const double whole = std::floor(steps);
    return KeptHalf{steps - whole < 0.01 ? whole : steps,
                    arc < path.length() ? Reason::too_close : reason};
  };

  const Path onward(points.begin() + summary.seed_place, points.end(), to_world, space);
  const Reason reason = line.direction == Direction::backward ? summary.backward : summary.forward;
  const bool closes = summary.seed_place == 0 && is_loop(onward, reason);
  const auto ahead = keep(onward, 1, reason, closes ? onward.length() : 0);
  if (!ahead) return std::nullopt;
  if (line.direction != Direction::both) return Cut{*ahead, {}};

  const bool is_cut_open = closes && ahead->reason == Reason::too_close;
  const Path back(is_cut_open ? points.rbegin() : points.rend() - summary.seed_place - 1,
                  points.rend(), to_world, space);
  const auto behind = keep(back, -1, summary.backward, 0);
  if (!behind) return std::nullopt;
  return Cut{*ahead, *behind};
}

void append(const Candidate& line, const Cut& cut, bool ends_only, LineData& result) {
  const std::vector<double> positions = positions_of(cut, line.summary().seed_place, ends_only);
  const auto points = line.lines.line(line.index);
  // Points count as accumulating: a lap ends only near its start, yet a loop's two parts must meet.
  Track{{points.data()->data(), 3 * points.size()}, 3, true}.sample(
      positions, result.points.extend(positions.size()).data()->data());

  const std::size_t first = line.lines.offsets()[line.index];
  auto kept = result.attributes.begin();
  for (const Attribute& attribute : line.lines.attributes()) {
    const std::size_t width = attribute.components;
    Track{attribute.values.subspan(first * width, points.size() * width), width,
          accumulates(attribute)}
        .sample(positions, (kept++)->values.extend(positions.size() * width).data());
  }

  const std::size_t before_seed = std::min(segment_count(cut.behind), positions.size() - 1);
  const bool backward = line.direction == Direction::backward;
  result.offsets.extend(1)[0] = result.points.size();
  result.summaries.extend(1)[0] = {
      static_cast<std::uint32_t>(before_seed), static_cast<std::uint32_t>(cut.point_count() - 1),
      (backward ? cut.behind : cut.ahead).reason, (backward ? cut.ahead : cut.behind).reason};
}

}  // namespace clabi::detail::evenly
