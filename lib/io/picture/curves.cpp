#include "io/picture/curves.hpp"

#include <algorithm>

namespace clabi::detail::picture {
namespace {

constexpr double least_gap = 1.5;
constexpr double greatest_gap = 3;

using Vector = std::array<float, 3>;

Vector chord(const Knot& from, const Knot& to) {
  return {to.x - from.x, to.y - from.y, to.nearness - from.nearness};
}

float product(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// How far the tangent at one end of the chord `own` leans from it. It is that of a parabola
/// through the `next` chord too, unless they meet in a corner.
Vector lean(const Vector& own, const Vector& next) {
  const float own_length = std::sqrt(product(own, own));
  const float next_length = std::sqrt(product(next, next));
  if (next_length < 0.1F || product(own, next) < 0.7F * own_length * next_length) return {};
  const float weight = own_length / (own_length + next_length);
  Vector difference{};
  for (std::size_t c = 0; c < 3; ++c) {
    difference[c] = weight * (next[c] * own_length / next_length - own[c]);
  }
  return difference;
}

}  // namespace

Curves::Curves(const Streamlines& lines, const Coloring& coloring, const Camera& camera) {
  const Transform to_page = camera.projection(lines.to_world());
  const auto points = lines.points();
  const auto knot_at = [&](std::size_t i) {
    const Point p = to_page(points[i]);
    return Knot{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2]), 0};
  };
  std::vector<Knot> corners;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    corners.clear();
    const std::size_t end = lines.offsets()[line + 1];
    for (std::size_t i = lines.offsets()[line]; i < end; ++i) {
      Knot knot = knot_at(i);
      if (!corners.empty() && i + 1 < end) {
        const Vector step = chord(corners.back(), knot);
        if (product(step, step) < least_gap * least_gap) continue;
      }
      knot.value = coloring.at(i);
      corners.push_back(knot);
    }
    if (corners.empty()) continue;
    if (lines.summaries()[line].forward == Reason::not_traced) std::ranges::reverse(corners);
    // With only its ends kept, a line's way between them is not known.
    const bool has_gap = lines.line(line).size() == 2 && lines.summaries()[line].steps > 1;
    const std::size_t seed = lines.offsets()[line] + lines.summaries()[line].seed_place;
    if (!has_gap && corners.size() > 1 && seed < end) seeds_.push_back(knot_at(seed));
    if (has_gap) add_smoothly(Curve(corners).first(1));
    add_smoothly(Curve(corners).subspan(has_gap ? 1 : 0));
  }
}

/// Long steps are bent into cubics, so that a coarse grid's lines do not look like polygons.
void Curves::add_smoothly(Curve corners) {
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    const Knot& from = corners[i];
    const Knot& to = corners[i + 1];
    const Vector own = chord(from, to);
    total_length_ += length(to.spot() - from.spot());
    knots_.push_back(from);
    const auto parts = static_cast<int>(std::ceil(std::sqrt(product(own, own)) / greatest_gap));
    if (parts < 2) continue;
    const Vector leaving = i > 0 ? lean(own, chord(corners[i - 1], from)) : Vector{};
    const Vector arriving =
        i + 2 < corners.size() ? lean(own, chord(to, corners[i + 2])) : Vector{};
    for (int part = 1; part < parts; ++part) {
      const float t = static_cast<float>(part) / static_cast<float>(parts);
      const auto moved = [&](std::size_t c) {
        return t * (own[c] + (1 - t) * ((1 - t) * leaving[c] - t * arriving[c]));
      };
      knots_.push_back({from.x + moved(0), from.y + moved(1), from.nearness + moved(2),
                        (1 - t) * from.value + t * to.value});
    }
  }
  knots_.push_back(corners.back());
  starts_.push_back(knots_.size());
}

Curve Curves::operator[](std::size_t index) const {
  return Curve(knots_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

std::vector<double> Curves::sample() const {
  const std::size_t stride = knots_.size() / 500'000 + 1;
  std::vector<double> values;
  for (std::size_t i = 0; i < knots_.size(); i += stride) values.push_back(knots_[i].value);
  return values;
}

}  // namespace clabi::detail::picture
