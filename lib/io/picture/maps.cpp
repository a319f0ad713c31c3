#include "io/picture/maps.hpp"

#include <algorithm>
#include <cmath>

#include "field/point_arithmetic.hpp"
#include "field/storage.hpp"

namespace clabi::detail::picture {
namespace {

/// Builds the parts of lines, with their points about the middle of a map.
class MapParts {
 public:
  MapParts(const Streamlines& lines, const Point& middle)
      : lines_(lines), attributes_(lines.attributes()), data_(FieldAccess::recycle(parts_)) {
    data_.to_world = {.translation = middle};
    for (const Attribute& attribute : attributes_)
      data_.attributes.push_back({attribute.name, attribute.components, {}});
  }

  void add_line(std::size_t line) {
    using namespace point_arithmetic;
    const std::size_t first = lines_.offsets()[line];
    const std::size_t end = lines_.offsets()[line + 1];
    summary_ = lines_.summaries()[line];
    const bool has_only_ends = end - first == 2 && summary_.steps > 1;
    Point last{};
    for (std::size_t i = first; i < end; ++i) {
      const Point p = lines_.to_world()(lines_.points()[i]) - data_.to_world.translation;
      if (i == first || has_only_ends || is_jump(last, p)) {
        if (!has_only_ends) end_part();
        // A line that starts on the seam keeps its side, despite rounding.
        turns_ = std::abs(p[0]) < 180.001 ? 0 : std::round(p[0] / 360);
      } else {
        cross_seam(last, p, i - 1);
      }
      if (i - first == summary_.seed_place) seed_place_ = static_cast<std::uint32_t>(part_size());
      add_point(p, i, 0);
      last = p;
    }
    end_part(has_only_ends);
  }

  const Streamlines& parts() const { return parts_; }

 private:
  std::size_t part_size() const { return data_.points.size() - data_.offsets.span().back(); }

  bool is_jump(const Point& from, const Point& to) const {
    const auto is_polar = [&](const Point& p) {
      return std::abs(p[1] + data_.to_world.translation[1]) > 60;
    };
    return std::abs(to[0] - from[0]) > (is_polar(from) && is_polar(to) ? 90 : 180);
  }

  /// Ends one part and starts the next, if the step from the point `before` leaves the map.
  void cross_seam(const Point& from, const Point& to, std::size_t before) {
    using namespace point_arithmetic;
    if (std::abs(to[0] - 360 * turns_) < 180.001) return;
    const double side = to[0] > 360 * turns_ ? 1 : -1;
    const double part = std::fmax((360 * turns_ + 180 * side - from[0]) / (to[0] - from[0]), 0);
    const Point crossing = from + part * (to - from);
    add_point(crossing, before, static_cast<float>(part));
    end_part();
    turns_ += side;
    add_point(crossing, before, static_cast<float>(part));
  }

  /// Its values lie `part` of the way from the point `index` to the next.
  void add_point(const Point& p, std::size_t index, float part) {
    data_.points.extend(1)[0] = {static_cast<float>(p[0] - 360 * turns_), static_cast<float>(p[1]),
                                 static_cast<float>(p[2])};
    for (std::size_t a = 0; a < attributes_.size(); ++a) {
      const std::size_t width = attributes_[a].components;
      const float* own = &attributes_[a].values[index * width];
      for (float& value : data_.attributes[a].values.extend(width)) {
        value = part > 0 ? std::lerp(*own, own[width], part) : *own;
        ++own;
      }
    }
  }

  void end_part(bool has_only_ends = false) {
    if (part_size() == 0) return;
    const auto steps = has_only_ends ? summary_.steps : static_cast<std::uint32_t>(part_size() - 1);
    data_.summaries.extend(1)[0] = {seed_place_, steps, summary_.forward, summary_.backward};
    data_.offsets.extend(1)[0] = data_.points.size();
    seed_place_ = UINT32_MAX;
  }

  const Streamlines& lines_;
  std::vector<Attribute> attributes_;
  Streamlines parts_;
  LineData& data_;
  /// These describe the part that is being built.
  LineSummary summary_{};
  double turns_ = 0;
  std::uint32_t seed_place_ = UINT32_MAX;
};

}  // namespace

bool goes_round(const Box& domain, const Grid* grid) {
  double cell = 5;
  if (grid != nullptr && grid->shape[0] > 1) {
    const Box bounds = grid->bounds();
    cell = (bounds.max[0] - bounds.min[0]) / static_cast<double>(grid->shape[0] - 1);
  }
  return domain.max[0] - domain.min[0] + 1.01 * cell >= 360;
}

Streamlines wrapped_lines(const Streamlines& lines, const Box& domain) {
  using namespace point_arithmetic;
  MapParts parts(lines, 0.5 * (domain.min + domain.max));
  for (std::size_t line = 0; line < lines.size(); ++line) parts.add_line(line);
  return parts.parts();
}

}  // namespace clabi::detail::picture
