#include "trace/evenly/stretches.hpp"

#include "support/parallel.hpp"

namespace clabi::detail::evenly {
namespace {

/// A seed's distance from all lines is a little under 1, so that rounding and a gentle bend do not
/// let a line shut out the seeds beside it.
constexpr double seed_clearance = 0.99;
constexpr double line_clearance = 0.5;
/// Parts of a line that are farther apart along it than this belong to different turns.
constexpr double one_turn = 1 + Stretch::chord_length;
/// Buckets are at least 1 wide, and a search's box is less than 4.
constexpr std::size_t most_slabs = 5;

Box box_around(std::span<const Point> points, double margin) {
  Box box{points.front(), points.front()};
  for (const Point& p : points) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min(box.min[axis], p[axis]);
      box.max[axis] = std::max(box.max[axis], p[axis]);
    }
  }
  return {box.min - Point{margin, margin, margin}, box.max + Point{margin, margin, margin}};
}

/// Whether all of `other` lies more than `gap` to one side of the straight line through `span`.
/// This settles most pairs of neighbours, and needs no root.
bool lies_aside(const Segment& span, const Segment& other, double gap) {
  const Point along = span.along();
  const Point first = other.from - span.from;
  const Point last = other.to - span.from;
  const Point aside = dot(along, along) * (first + last) - dot(along, first + last) * along;
  const double least = std::min(dot(aside, first), dot(aside, last));
  // Where `other` is in line with `span`, `aside` is only rounding noise.
  return least > 1e-6 && least * least > gap * gap * dot(aside, aside);
}

/// Whether two stretches of one line follow each other and bend too little to come close. No two of
/// their points are then more than 0.1 nearer than they are along the line.
bool runs_straight_on(const Stretch& before, const Stretch& after) {
  const double arc = std::abs(after.to - before.from);
  return before.to == after.from && norm(after.knots.back() - before.knots.front()) > arc - 0.1;
}

}  // namespace

Stretches::Stretches(const Space& space) : space_(space) {
  // A mesh may fill little of its region, and then the buckets are wider than the spacing.
  double width = 1;
  const auto count_along = [&](std::size_t axis) {
    return std::max(1.0, std::floor(space.extent(axis) / width));
  };
  while (count_along(0) * count_along(1) * count_along(2) > std::max(0x1p20, 4 * space.volume()))
    width *= 1.25;
  std::int64_t buckets = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double count = count_along(axis);
    slab_counts_[axis] = static_cast<std::int64_t>(count);
    slabs_per_unit_[axis] = count > 1 ? count / space.extent(axis) : 0;
    strides_[axis] = buckets;
    buckets *= slab_counts_[axis];
    wraps_ = wraps_ || space.wraps(axis);
    wraps_tightly_ = wraps_tightly_ || (space.wraps(axis) && space.extent(axis) < 4);
  }
  newest_.assign(static_cast<std::size_t>(buckets), none);
}

inline std::int64_t Stretches::slab_at(std::size_t axis, double coordinate) const {
  const double slab = (coordinate - space_.region().min[axis]) * slabs_per_unit_[axis];
  const auto last = static_cast<double>(slab_counts_[axis] - 1);
  return static_cast<std::int64_t>(space_.wraps(axis) ? std::floor(slab)
                                                      : std::min(std::max(0.0, slab), last));
}

inline std::size_t Stretches::offset_of(std::size_t axis, std::int64_t slab) const {
  const std::int64_t count = slab_counts_[axis];
  if (slab < 0 || slab >= count) slab = (slab % count + count) % count;
  return static_cast<std::size_t>(slab * strides_[axis]);
}

inline std::size_t Stretches::bucket_at(const Point& p) const {
  std::size_t bucket = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) bucket += offset_of(axis, slab_at(axis, p[axis]));
  return bucket;
}

inline Point Stretches::shift_towards(const Point& centre, const Point& p) const {
  return wraps_ ? space_.whole_periods(centre - p) : Point{};
}

// This stays out of line, so that squared_gap is small enough to be inlined.
[[gnu::noinline]] double Stretches::squared_gap_to_image(const Point& centre,
                                                         const Point& p) const {
  const Point gap = centre - p - shift_towards(centre, p);
  return dot(gap, gap);
}

inline double Stretches::squared_gap(const Point& centre, const Point& p) const {
  return wraps_ ? squared_gap_to_image(centre, p) : dot(centre - p, centre - p);
}

void Stretches::add(const Stretch& stretch) {
  std::int32_t& newest = newest_[bucket_at(stretch.middle())];
  stretches_.extend(1)[0] = stretch;
  links_.extend(1)[0] = {stretch.middle(), newest};
  newest = static_cast<std::int32_t>(size() - 1);
}

void Stretches::truncate(std::size_t count) {
  for (std::size_t i = size(); i-- > count;)
    newest_[bucket_at(links_.span()[i].middle)] = links_.span()[i].previous;
  links_.resize(count);
  stretches_.resize(count);
}

/// Calls test(index) until it returns true, for the stretches from `first` on whose middles are in
/// the box and within `reach` of the centre.
///
/// No branch on a single stretch can be predicted. So the lists of all buckets are followed side by
/// side, and each entry is written first and then counted only if it is wanted.
template <class Test>
bool Stretches::any_within(const Box& box, const Point& centre, double reach, std::size_t first,
                           const Test& test) const {
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): clearing them takes as long as a search
  std::array<std::array<std::size_t, most_slabs>, 3> offsets;
  std::array<std::int32_t, most_slabs * most_slabs * most_slabs> heads;
  std::array<std::int32_t, most_slabs * most_slabs * most_slabs> near;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  std::array<std::size_t, 3> slabs{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t last = slab_at(axis, box.max[axis]);
    for (std::int64_t slab = slab_at(axis, box.min[axis]); slab <= last; ++slab)
      offsets[axis].at(slabs[axis]++) = offset_of(axis, slab);
  }
  const auto oldest = static_cast<std::int32_t>(first);
  std::size_t lists = 0;
  for (std::size_t k = 0; k < slabs[2]; ++k) {
    for (std::size_t j = 0; j < slabs[1]; ++j) {
      for (std::size_t i = 0; i < slabs[0]; ++i) {
        const std::int32_t head = newest_[offsets[2][k] + offsets[1][j] + offsets[0][i]];
        heads[lists] = head;
        lists += static_cast<std::size_t>(head >= oldest);
      }
    }
  }
  while (lists > 0) {
    std::size_t found = 0;
    for (const std::int32_t head : std::span(heads).first(std::exchange(lists, 0))) {
      const Link& link = links_.span()[static_cast<std::size_t>(head)];
      near[found] = head;
      found += static_cast<std::size_t>(squared_gap(centre, link.middle) <= reach * reach);
      heads[lists] = link.previous;
      lists += static_cast<std::size_t>(link.previous >= oldest);
    }
    for (const std::int32_t index : std::span(near).first(found)) {
      if (test(static_cast<std::size_t>(index))) return true;
    }
  }
  return false;
}

bool Stretches::has_room_for_seed(const Point& seed, std::size_t& obstacle) const {
  constexpr double least = seed_clearance * seed_clearance;
  const auto has_middle_in_the_way = [&](std::size_t index) {
    if (index >= size() || squared_gap(seed, links_.span()[index].middle) >= least) return false;
    obstacle = index;
    return true;
  };
  // Nearly all seeds are refused, and most by the line that refused the last one.
  if (has_middle_in_the_way(obstacle) || has_middle_in_the_way(obstacle + 1) ||
      has_middle_in_the_way(obstacle - 1) ||
      has_middle_in_the_way(static_cast<std::size_t>(newest_[bucket_at(seed)]))) {
    return false;
  }
  const auto has_chord_in_the_way = [&](std::size_t index) {
    const Stretch& other = (*this)[index];
    for (std::size_t i = 0; i < other.chords; ++i) {
      const Segment chord = other.chord(i);
      const Point image = seed + shift_towards(chord.at(0.5), seed);
      if (const Point gap = chord.nearest_to(image) - image; dot(gap, gap) >= least) continue;
      obstacle = index;
      return true;
    }
    return false;
  };
  constexpr double reach = seed_clearance + Stretch::longest / 2;
  return !any_within(box_around({&seed, 1}, 0.5), seed, seed_clearance, 0, has_middle_in_the_way) &&
         !any_within(box_around({&seed, 1}, reach), seed, reach, 0, has_chord_in_the_way);
}

std::vector<Point> Stretches::with_room(std::span<const Point> seeds) const {
  std::vector<std::uint8_t> has_room(seeds.size());
  parallel_for(seeds.size(), 2048, [&](std::size_t begin, std::size_t end) {
    std::size_t obstacle = 0;
    for (std::size_t i = begin; i < end; ++i)
      has_room[i] = has_room_for_seed(seeds[i], obstacle) ? 1 : 0;
  });
  std::vector<Point> kept;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (has_room[i] != 0) kept.push_back(seeds[i]);
  }
  return kept;
}

bool Stretches::chords_come_close(const Stretch& stretch, std::size_t index,
                                  const OwnLine& own) const {
  // No point under a chord is farther from the chord's middle than half its arc length.
  constexpr double reach = line_clearance + Stretch::chord_length;
  const Stretch& other = (*this)[index];
  for (std::size_t i = 0; i < stretch.chords; ++i) {
    const Segment chord = stretch.chord(i);
    const Point middle = chord.at(0.5);
    for (std::size_t j = 0; j < other.chords; ++j) {
      const Segment theirs = other.chord(j);
      if (squared_gap(middle, theirs.at(0.5)) > reach * reach) continue;
      if (index >= own.first_stretch) {
        const double apart = std::abs(stretch.place(i) - other.place(j));
        if (apart < one_turn || (own.loop_length > 0 && own.loop_length - apart < one_turn))
          continue;
      }
      const Segment image = theirs.moved_by(shift_towards(middle, theirs.at(0.5)));
      if (distance(chord, image) < line_clearance + stretch.radii[i] + other.radii[j]) return true;
    }
  }
  return false;
}

bool Stretches::has_room_for(const Stretch& stretch, const OwnLine& own,
                             std::size_t known_clear) const {
  const auto is_in_the_way = [&](std::size_t index) {
    const Stretch& other = (*this)[index];
    if (!wraps_tightly_) {
      if (index >= own.first_stretch && runs_straight_on(other, stretch)) return false;
      const Segment image = other.span().moved_by(shift_towards(stretch.middle(), other.middle()));
      if (lies_aside(stretch.span(), image, line_clearance + stretch.radius + other.radius))
        return false;
    }
    return chords_come_close(stretch, index, own);
  };
  const double margin = line_clearance + Stretch::longest / 2 + std::ranges::max(stretch.radii);
  return !any_within(box_around(stretch.knots, margin), stretch.middle(),
                     line_clearance + Stretch::longest, known_clear, is_in_the_way);
}

}  // namespace clabi::detail::evenly
