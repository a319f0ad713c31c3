#include "trace/evenly/seeds.hpp"

#include <numbers>

namespace clabi::detail::evenly {

Flanks::Flanks(const Space& space, const Capsules& capsules)
    : space_(space), capsules_(capsules), sides_{{1, 0}, {-1, 0}} {
  std::ranges::stable_sort(axes_, {}, [&](std::size_t axis) { return space.extent(axis); });
  // In a volume, six sides make parallel lines pack in hexagons.
  constexpr double rise = std::numbers::sqrt3 / 2;
  if (space.extent(axes_[0]) >= rise && !space.is_curved_surface())
    sides_.insert(sides_.end(), {{0.5, rise}, {-0.5, -rise}, {-0.5, rise}, {0.5, -rise}});
}

void Flanks::add_line(std::size_t first_capsule, std::size_t end_capsule) {
  for (std::size_t side = 0; side < sides_.size(); ++side)
    flanks_.push_back({first_capsule, end_capsule, side});
}

std::optional<Point> Flanks::seed_beside(const Segment& chord, std::size_t side) const {
  const double length = norm(chord.along());
  if (length == 0) return std::nullopt;
  const Point tangent = 1 / length * chord.along();
  if (space_.is_curved_surface()) return seed_on_surface(chord.at(0.5), sides_[side][0] * tangent);
  // The first two sides lie across the thinnest axis, so that they stay in a plane or a slab.
  Point up{};
  up[axes_[std::abs(tangent[axes_[0]]) < 0.9 ? 0 : 1]] = 1;
  const Point level = 1 / norm(cross(up, tangent)) * cross(up, tangent);
  return chord.at(0.5) + sides_[side][0] * level + sides_[side][1] * cross(tangent, level);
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

void Flanks::propose(Flank& flank, std::vector<Point>& seeds) const {
  const bool gave_no_line = flank.last_seed && capsules_.has_room_for_seed(*flank.last_seed);
  flank.seeds_a_round = gave_no_line ? 2 * flank.seeds_a_round : 1;
  const std::size_t enough = seeds.size() + flank.seeds_a_round;
  for (; flank.next_capsule < flank.end_capsule && seeds.size() < enough; flank.next_capsule += 2) {
    const auto seed = seed_beside(capsules_[flank.next_capsule].chord, flank.side);
    if (!seed || !space_.contains(*seed) || !capsules_.has_room_for_seed(*seed)) continue;
    seeds.push_back(*seed);
    flank.last_seed = seed;
  }
}

std::vector<Point> Flanks::next_round() {
  std::vector<Point> seeds;
  for (Flank& flank : flanks_) propose(flank, seeds);
  std::erase_if(flanks_,
                [](const Flank& flank) { return flank.next_capsule >= flank.end_capsule; });
  return seeds;
}

Sweep::Sweep(const Space& space, const Capsules& capsules)
    : space_(space),
      capsules_(capsules),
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

Point Sweep::seed(std::size_t number) const {
  const bool is_in_patch = space_.patches() != nullptr;
  Point p = is_in_patch ? Point{} : space_.region().min;
  for (std::size_t axis = 0; axis < 3; number /= counts_[axis++]) {
    const double pitch =
        (is_in_patch ? 1 : space_.extent(axis)) / static_cast<double>(counts_[axis]);
    p[axis] += pitch * (static_cast<double>(number % counts_[axis]) + 0.5);
  }
  return is_in_patch ? patch_.at(p) : p;
}

std::vector<Point> Sweep::next(std::size_t count) {
  constexpr std::size_t most_looks = std::size_t{1} << 16U;
  std::vector<Point> seeds;
  for (std::size_t looks = 0; looks < most_looks && seeds.size() < count && !is_done(); ++looks) {
    if (const Point p = seed(next_); space_.contains(p) && capsules_.has_room_for_seed(p))
      seeds.push_back(p);
    if (++next_ == total_ && ++patch_number_ < patch_count_) enter_patch();
  }
  return seeds;
}

double Sweep::part_done() const {
  if (is_done()) return 1;
  const double within = static_cast<double>(next_) / static_cast<double>(total_);
  return (static_cast<double>(patch_number_) + within) / static_cast<double>(patch_count_);
}

}  // namespace clabi::detail::evenly
