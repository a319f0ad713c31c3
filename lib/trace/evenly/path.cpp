#include "trace/evenly/path.hpp"

namespace clabi::detail::evenly {

void Path::reset(std::span<const LocalPoint> points, double sign, const Transform& to_world,
                 const Space& space) {
  traced_ = points;
  sign_ = sign;
  space_ = &space;
  to_world_ = to_world;
  to_space_ = space.after(to_world);
  points_.clear();
  arcs_.clear();
  cursor_ = 0;
  clear_.clear();
}

double Path::reach(double arc) {
  constexpr std::size_t points_at_a_time = 32;
  while (points_.size() < traced_.size() && (arcs_.empty() || arcs_.back() <= arc)) {
    const std::size_t begin = points_.size();
    const std::size_t end = std::min(begin + points_at_a_time, traced_.size());
    points_.resize(end);
    arcs_.resize(end);
    for (std::size_t i = begin; i < end; ++i) {
      const LocalPoint& p = traced_[sign_ > 0 ? i : traced_.size() - 1 - i];
      points_[i] = to_space_ ? (*to_space_)(p) : space_->from_world(to_world_(p));
    }
    for (std::size_t i = std::max<std::size_t>(begin, 1); i < end; ++i)
      arcs_[i] = arcs_[i - 1] + norm(points_[i] - points_[i - 1]);
  }
  return std::min(arc, arcs_.back());
}

bool Path::comes_back() {
  reach(INFINITY);
  return norm(points_.back() - points_.front()) < Stretch::chord_length;
}

bool Path::crawls() {
  const std::size_t steps = traced_.size() - 1;
  if (steps < 10'000) return false;
  const double all = length();
  return all - arcs_[steps / 2] < Stretch::chord_length;
}

inline Point Path::seek(double arc) {
  while (arcs_[cursor_] > arc) --cursor_;
  while (cursor_ + 1 < arcs_.size() && arcs_[cursor_ + 1] <= arc) ++cursor_;
  const std::size_t i = cursor_;
  if (i + 1 == arcs_.size()) return points_[i];
  return Segment{points_[i], points_[i + 1]}.at((arc - arcs_[i]) / (arcs_[i + 1] - arcs_[i]));
}

double Path::steps_to(double arc) {
  seek(reach(arc));
  const std::size_t i = cursor_;
  return static_cast<double>(i) +
         (i + 1 == arcs_.size() ? 0 : (arc - arcs_[i]) / (arcs_[i + 1] - arcs_[i]));
}

Stretch Path::between(double from, double to) {
  Stretch stretch{.from = sign_ * from, .to = sign_ * to};
  stretch.knots[0] = seek(from);
  for (std::size_t i = 0; i < Stretch::most_chords; ++i) {
    const double start = from + Stretch::chord_length * static_cast<double>(i);
    if (start < to) ++stretch.chords;
    const std::size_t before = cursor_;
    stretch.knots[i + 1] = seek(std::min(start + Stretch::chord_length, to));
    const auto under_chord = std::span(points_).subspan(before + 1, cursor_ - before);
    stretch.radii[i] = static_cast<float>(greatest_distance(stretch.chord(i), under_chord));
  }
  const auto inner = std::span(stretch.knots).subspan(1, Stretch::most_chords - 1);
  stretch.radius = static_cast<float>(greatest_distance(stretch.span(), inner)) +
                   std::ranges::max(stretch.radii);
  return stretch;
}

void Path::look_ahead(const Stretches& laid) {
  seen_ = laid.size();
  while (true) {
    const double from = clear_.empty() ? 0 : std::abs(clear_.back().to);
    const double to = reach(from + Stretch::longest);
    if (to == from) return;
    const Stretch stretch = between(from, to);
    if (!laid.has_room_for(stretch, {})) return;
    clear_.push_back(stretch);
  }
}

double Path::lay(const OwnLine& own, Stretches& laid) {
  double from = 0;
  for (std::size_t i = 0;; ++i) {
    const double to = reach(from + Stretch::longest);
    if (to == from) return to;
    const bool was_clear = i < clear_.size();
    const Stretch stretch = was_clear ? clear_[i] : between(from, to);
    if (laid.has_room_for(stretch, own, was_clear ? seen_ : 0)) {
      laid.add(stretch);
      from = to;
      continue;
    }
    // The place where the line comes too close is found by bisection.
    double end = from;
    for (int parts = 2; parts <= 64; parts *= 2) {
      const double farther = end + (to - from) / parts;
      if (farther > from && laid.has_room_for(between(from, farther), own)) end = farther;
    }
    if (end > from) laid.add(between(from, end));
    return end;
  }
}

}  // namespace clabi::detail::evenly
