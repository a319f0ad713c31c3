#include "trace/evenly/seeds.hpp"

#include <numbers>

#include "support/parallel.hpp"

namespace clabi::detail::evenly {

Flanks::Flanks(const Space& space, const Stretches& laid)
    : space_(space), laid_(laid), sides_{{1, 0}, {-1, 0}} {
  std::ranges::stable_sort(axes_, {}, [&](std::size_t axis) { return space.extent(axis); });
  // In a volume, six sides make parallel lines pack in hexagons.
  constexpr double rise = std::numbers::sqrt3 / 2;
  if (space.extent(axes_[0]) >= rise && !space.is_curved_surface())
    sides_.insert(sides_.end(), {{0.5, rise}, {-0.5, -rise}, {-0.5, rise}, {0.5, -rise}});
}

void Flanks::add_line(std::size_t first_stretch, std::size_t end_stretch) {
  for (std::size_t side = 0; side < sides_.size(); ++side)
    flanks_.push_back(
        {Stretch::most_chords * first_stretch, Stretch::most_chords * end_stretch, side});
}

inline std::optional<Point> Flanks::seed_beside(const Segment& chord, std::size_t side) const {
  const Point along = chord.along();
  const double squared = dot(along, along);
  if (squared == 0) return std::nullopt;
  const auto [cosine, sine] = sides_[side];
  if (space_.is_curved_surface())
    return seed_on_surface(chord.at(0.5), cosine / norm(along) * along);
  // The first two sides lie across the thinnest axis, so that they stay in a plane or a slab.
  const bool is_steep = along[axes_[0]] * along[axes_[0]] >= 0.81 * squared;
  const Point level = cross(identity_matrix[axes_[is_steep ? 1 : 0]], along);
  const double to_unit = 1 / norm(level);
  const Point seed = chord.at(0.5) + cosine * to_unit * level;
  return sine == 0 ? seed : seed + sine * to_unit / norm(along) * cross(along, level);
}

std::optional<Point> Flanks::seed_on_surface(const Point& start, const Point& tangent) const {
  Point aside = cross(space_.onto_surface(start).normal, tangent);
  // Where the surface bends away, its nearest point falls short, so the step is aimed again.
  for (int tries = 0; tries < 4 && norm(aside) > 0; ++tries) {
    aside = space_.onto_surface(start + 1 / norm(aside) * aside).point - start;
    if (norm(aside) > 0.995) return start + aside;
  }
  return std::nullopt;
}

void Flanks::propose(Flank& flank) const {
  const bool gave_no_line = !flank.seeds.empty() && laid_.has_room_for_seed(flank.seeds.back());
  flank.seeds_a_round = gave_no_line ? 2 * flank.seeds_a_round : 1;
  flank.seeds.clear();
  std::size_t obstacle = 0;
  std::size_t chord = flank.next_chord;
  for (; chord < flank.end_chord && flank.seeds.size() < flank.seeds_a_round; chord += 2) {
    const Stretch& stretch = laid_[chord / Stretch::most_chords];
    const auto seed = seed_beside(stretch.chord(chord % Stretch::most_chords), flank.side);
    if (seed && space_.contains(*seed) && laid_.has_room_for_seed(*seed, obstacle))
      flank.seeds.push_back(*seed);
  }
  flank.next_chord = chord;
}

std::vector<Point> Flanks::next_round() {
  parallel_for(flanks_.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) propose(flanks_[i]);
  });
  std::vector<Point> seeds;
  for (const Flank& flank : flanks_)
    seeds.insert(seeds.end(), flank.seeds.begin(), flank.seeds.end());
  std::erase_if(flanks_, [](const Flank& flank) { return flank.next_chord >= flank.end_chord; });
  return seeds;
}

Sweep::Sweep(const Space& space, const Stretches& laid)
    : space_(space),
      laid_(laid),
      patch_count_(space.patches() != nullptr ? space.patches()->size() : 1) {
  if (!is_done()) enter_patch();
}

void Sweep::enter_patch() {
  Point extent{space_.extent(0), space_.extent(1), space_.extent(2)};
  if (space_.patches() != nullptr) {
    patch_ = (*space_.patches())[patch_number_];
    for (Point& corner : patch_.corners) corner = space_.from_world(corner);
    extent = {};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t c = 0; c < 8; ++c) {
        const Point edge = patch_.corners[c | 1U << axis] - patch_.corners[c];
        extent[axis] = std::max(extent[axis], norm(edge));
      }
    }
  }
  next_ = 0;
  total_ = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    counts_[axis] = static_cast<std::size_t>(std::max(1.0, std::ceil(2 * extent[axis])));
    total_ *= counts_[axis];
  }
}

/// Adds the rest of a row of places, or as much of it as one call may try.
void Sweep::add_row() {
  const bool is_in_patch = space_.patches() != nullptr;
  const Point corner = is_in_patch ? Point{} : space_.region().min;
  Point pitch{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    pitch[axis] = (is_in_patch ? 1 : space_.extent(axis)) / static_cast<double>(counts_[axis]);
  const auto at = [&](std::size_t axis, std::size_t index) {
    return corner[axis] + pitch[axis] * (static_cast<double>(index) + 0.5);
  };
  const double y = at(1, next_ / counts_[0] % counts_[1]);
  const double z = at(2, next_ / counts_[0] / counts_[1]);
  const std::size_t first = next_ % counts_[0];
  const std::size_t count = std::min(counts_[0] - first, most_places);
  places_.resize(places_.size() + count);
  const std::span<Point> row = std::span(places_).last(count);
  for (std::size_t i = 0; i < count; ++i) row[i] = {at(0, first + i), y, z};
  if (is_in_patch)
    std::ranges::transform(row, row.begin(), [&](const Point& p) { return patch_.at(p); });
  next_ += count;
}

std::vector<Point> Sweep::next() {
  places_.clear();
  while (places_.size() < most_places && !is_done()) {
    add_row();
    if (next_ == total_ && ++patch_number_ < patch_count_) enter_patch();
  }
  std::erase_if(places_, [&](const Point& p) { return !space_.contains(p); });
  return laid_.with_room(places_);
}

double Sweep::part_done() const {
  if (is_done()) return 1;
  const double within = static_cast<double>(next_) / static_cast<double>(total_);
  return (static_cast<double>(patch_number_) + within) / static_cast<double>(patch_count_);
}

}  // namespace clabi::detail::evenly
