#include "field/seeds/flow_seeds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "clabi/field/seeds.hpp"
#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/seeds/drawing.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/speeds.hpp"

namespace clabi::detail {
namespace {

/// Where `p` lies among the field's vectors, as an index that need not be whole.
Point sample_index(const VectorField& field, const Point& p) {
  const Grid& grid = field.grid();
  Point index{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double distance = 0;
    for (std::size_t c = 0; c < 3; ++c)
      distance += grid.direction[c][axis] * (p[c] - grid.origin[c]);
    index[axis] = index_at(grid, axis, distance);
    if (field.centering() == Centering::cells) index[axis] -= 0.5;
  }
  return index;
}

std::size_t floored_within(double index, std::size_t last) {
  return std::min(static_cast<std::size_t>(std::max(index, 0.0)), last);
}

/// Whether any of the vectors that the tracer interpolates at this index is invalid.
bool is_masked(const VectorField& field, const Point& index,
               const std::array<bool, 3>& is_periodic) {
  const auto shape = field.shape();
  Region corners;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    corners.count[axis] = std::min<std::size_t>(shape[axis], 2);
    corners.first[axis] = floored_within(index[axis], shape[axis] - corners.count[axis]);
    // Past the outer centres of cell data, a periodic axis takes vectors from its far end too.
    const auto last = static_cast<double>(shape[axis] - 1);
    if (!is_periodic[axis] || (index[axis] >= 0 && index[axis] <= last)) continue;
    auto others = is_periodic;
    others[axis] = false;
    Point across = index;
    across[axis] = index[axis] < 0 ? last : 0;
    if (is_masked(field, across, others)) return true;
  }
  return speeds_in(field, corners).has_invalid;
}

/// Draws seeds all over the field's part within `bounds`, and so in its plane if it is a slice.
std::vector<Point> seeds_within(const VectorField& field, const std::optional<Box>& bounds,
                                std::size_t count, std::uint64_t key = 0) {
  // These are in the grid's own coordinates, in which its vectors are looked up.
  if (is_polar(field.coordinates())) return random_seeds(field.grid(), count, key);
  if (field.mesh() == nullptr && !fills_its_grid(field)) {
    std::vector<Point> seeds = seeds_in_slice(field, count, bounds, key);
    if (!seeds.empty()) return seeds;
  }
  if (field.mesh() == nullptr && !bounds) return random_seeds(field.grid(), count, key);
  return random_seeds(one_cell(bounds.value_or(field.bounds())), count, key);
}

/// A large field may be in its file, where each look is a read. The seeds must not depend on
/// whether it is, so its size decides how often they look.
bool is_costly_to_read(const VectorField& field) {
  const auto [nx, ny, nz] = field.shape();
  return field.mesh() == nullptr && nx * ny * nz > 1U << 27U;
}

/// Gives each point its speed. They are looked up in the order of the vectors, which spares a
/// file's cache.
std::vector<SpeedSample> with_speeds(const VectorField& field, const std::vector<Point>& points) {
  std::vector<std::pair<std::array<std::size_t, 3>, std::size_t>> order;
  const auto shape = field.shape();
  for (const Point& p : points) {
    const Point index = sample_index(field, p);
    const auto nearest = [&](std::size_t axis) {
      return floored_within(index[axis] + 0.5, shape[axis] - 1);
    };
    order.push_back({{nearest(2), nearest(1), nearest(0)}, order.size()});
  }
  std::ranges::sort(order);
  std::vector<SpeedSample> samples(points.size());
  for (const auto& [kji, place] : order) {
    const auto [u, v, w] = field.at(kji[2], kji[1], kji[0]);
    samples[place] = {points[place], std::hypot(u, v, w)};
  }
  return samples;
}

bool is_usable(const VectorField& field, const SeedRoom& room, const SpeedSample& sample) {
  return sample.speed > room.min_speed &&
         (field.mesh() != nullptr ||
          !is_masked(field, sample_index(field, sample.place), room.is_periodic));
}

std::vector<SpeedSample> samples_in_flow(const VectorField& field, const SeedRoom& room,
                                         std::size_t count) {
  if (field.mesh() != nullptr) return samples_in_cells(field, count, room.bounds, room.min_speed);
  const std::uint64_t most_draws = is_costly_to_read(field) ? 10 : 200;
  std::vector<SpeedSample> samples;
  for (std::uint64_t key = 0; key < most_draws; ++key) {
    for (const SpeedSample& sample :
         with_speeds(field, seeds_within(field, room.bounds, count, key))) {
      if (is_usable(field, room, sample)) samples.push_back(sample);
      if (samples.size() == count) return samples;
    }
  }
  return samples;
}

/// Draws a large even sample of the field. On a grid, some of it may be still or masked.
std::vector<SpeedSample> survey_of(const VectorField& field, const SeedRoom& room,
                                   std::size_t count) {
  if (field.mesh() != nullptr) return samples_in_flow(field, room, count);
  // Where little of the field flows, the sample grows until it holds enough of that.
  const std::uint64_t most_draws = is_costly_to_read(field) ? 1 : 20;
  std::vector<SpeedSample> samples;
  for (std::uint64_t key = 0; key < most_draws && samples.size() < count / 10; ++key) {
    for (const SpeedSample& sample :
         with_speeds(field, seeds_within(field, room.bounds, count, key)))
      if (sample.speed > room.min_speed && std::isfinite(sample.speed)) samples.push_back(sample);
  }
  return samples;
}

FlowSeeds as_seeds(const VectorField& field, std::vector<SpeedSample> samples) {
  FlowSeeds seeds;
  for (const SpeedSample& sample : samples) {
    seeds.points.push_back(is_polar(field.coordinates())
                               ? to_cartesian(field.coordinates(), sample.place)
                               : sample.place);
  }
  std::ranges::sort(samples, {}, &SpeedSample::speed);
  if (!samples.empty()) seeds.speed = samples[samples.size() / 2].speed;
  return seeds;
}

}  // namespace

FlowSeeds seeds_in_flow(const VectorField& field, const SeedRoom& room, std::size_t count) {
  std::vector<SpeedSample> samples = samples_in_flow(field, room, count);
  if (!samples.empty()) return as_seeds(field, std::move(samples));
  samples = samples_in_flow(field, {room.bounds, -1, room.is_periodic}, count);
  if (samples.empty()) {
    for (const Point& p : seeds_within(field, room.bounds, count)) samples.push_back({p});
  }
  return {as_seeds(field, std::move(samples)).points};
}

FlowSeeds seeds_in_fast_flow(const VectorField& field, const SeedRoom& room, std::size_t count) {
  // This is priority sampling: the points with the greatest weight / u are kept, for a uniform u.
  // Since no point is taken twice, a spike or a singularity cannot draw all the seeds to itself.
  const std::vector<SpeedSample> survey =
      survey_of(field, room, count * (is_costly_to_read(field) ? 30 : 100));
  std::mt19937_64 engine(survey.size());
  std::vector<double> priorities;
  priorities.reserve(survey.size());
  for (const SpeedSample& sample : survey)
    priorities.push_back(sample.speed / std::sqrt(1 - draw(engine)));
  std::vector<std::size_t> order(survey.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return priorities[i]; });
  std::vector<SpeedSample> chosen;
  for (std::size_t i = 0; i < order.size() && chosen.size() < count; ++i)
    if (is_usable(field, room, survey[order[i]])) chosen.push_back(survey[order[i]]);
  return chosen.empty() ? seeds_in_flow(field, room, count) : as_seeds(field, std::move(chosen));
}

}  // namespace clabi::detail
