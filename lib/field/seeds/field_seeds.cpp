#include "field/seeds/field_seeds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "clabi/field/seeds.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/cell_table.hpp"
#include "field/planes.hpp"
#include "field/seeds/drawing.hpp"
#include "field/seeds/patches.hpp"
#include "field/speeds.hpp"
#include "support/parallel.hpp"

namespace clabi {
namespace detail {
namespace {

/// Gives the greatest of the speeds that a cell interpolates, or NaN if one is masked.
float speed_in_cell(const VectorField& field, const CellTable& table, std::span<const float> speeds,
                    std::size_t rank) {
  if (field.centering() == Centering::cells) return speeds[source_cell(table, rank)];
  const std::function<float(float, std::size_t)> with_point = [&](float most, std::size_t point) {
    if (point < speeds.size())
      return std::isnan(most) || most > speeds[point] ? most : speeds[point];
    const std::size_t derived = point - speeds.size();
    for (std::size_t i = table.derived_starts[derived]; i < table.derived_starts[derived + 1]; ++i)
      most = with_point(most, table.derived_terms[i].point);
    return most;
  };
  const LinearCell cell = table.cell(rank);
  float most = 0;
  for (std::size_t corner = 0; corner < 8; ++corner) {
    if (!has_corner(corner_set(cell.shape, table.dimension), corner)) continue;
    const std::uint32_t point = cell.points[corner];
    most = with_point(most, table.source_points.empty() ? point : table.source_points[point]);
  }
  return most;
}

/// Draws random points from patches.
class PatchSampler {
 public:
  /// A mesh's cell is left out unless it is unmasked and somewhere faster than `min_speed`.
  PatchSampler(const VectorField& field, Patches patches, double min_speed = -1,
               bool favours_small_cells = false)
      : field_(field),
        patches_(std::move(patches)),
        speeds_(patches_.table() != nullptr ? all_speeds(field) : AllSpeeds{}),
        is_on_globe_(field.mesh() != nullptr && field.coordinates() == Coordinates::lonlat),
        sums_(patches_.size()) {
    parallel_for(sums_.size(), 1U << 14U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Patch patch = patch_at(i);
        if (speed_in(patch) > min_speed)
          sums_[i] = favours_small_cells ? std::sqrt(patch.measure()) : patch.measure();
      }
    });
    std::partial_sum(sums_.begin(), sums_.end(), sums_.begin());
  }

  /// Gives `count` points that `is_wanted`, or fewer if those are very rare. The speeds of their
  /// cells are added to `speeds`.
  std::vector<Point> points(std::size_t count, std::uint64_t random_seed,
                            const std::function<bool(const Point&)>& is_wanted = {},
                            std::vector<double>* speeds = nullptr) const {
    constexpr std::size_t most_misses = 20'000;
    std::vector<Point> seeds = room_for(static_cast<double>(count));
    if (sums_.empty() || !(sums_.back() > 0)) return seeds;
    std::mt19937_64 engine(random_seed);
    const Box box = field_.bounds();
    const double middle = std::midpoint(box.min[0], box.max[0]);
    for (std::size_t misses = 0; seeds.size() < count && misses < most_misses; ++misses) {
      const auto chosen =
          std::upper_bound(sums_.begin(), sums_.end() - 1, draw(engine) * sums_.back());
      const Patch patch = patch_at(static_cast<std::size_t>(chosen - sums_.begin()));
      const Point coordinates = coordinates_in(patch, engine);
      const Point p =
          is_on_globe_ ? point_on_globe(patch, coordinates, middle) : patch.at(coordinates);
      if (is_wanted && !is_wanted(p)) continue;
      seeds.push_back(p);
      if (speeds != nullptr) speeds->push_back(speed_in(patch));
      misses = 0;
    }
    return seeds;
  }

 private:
  /// A cell whose longitudes jump by a turn would otherwise span the whole map.
  Patch patch_at(std::size_t index) const {
    Patch patch = patches_[index];
    for (std::size_t c = 1; c < 8 && is_on_globe_; ++c)
      patch.corners[c][0] = nearest_turn(patch.corners[c][0], patch.corners[0][0], 360);
    return patch;
  }

  double speed_in(const Patch& patch) const {
    if (patches_.table() == nullptr) return 0;
    return speeds_.unit * speed_in_cell(field_, *patches_.table(), speeds_.values, patch.rank);
  }

  /// The tracer's cells have straight edges in space, and near a pole those bend on the map.
  static Point point_on_globe(Patch patch, const Point& coordinates, double near_longitude) {
    const double level = patch.corners[0][2];
    for (Point& corner : patch.corners) corner = to_cartesian(Coordinates::lonlat, corner);
    const Point p = from_cartesian(Coordinates::lonlat, patch.at(coordinates));
    return {nearest_turn(p[0], near_longitude, 360), p[1], level};
  }

  /// Coordinates are accepted in proportion to the Jacobian, which makes the points uniform.
  static Point coordinates_in(const Patch& patch, std::mt19937_64& engine) {
    double greatest = 0;
    for (unsigned c = 0; c < (patch.dimension == 2 ? 4U : 8U); ++c) {
      const auto bit = [&](unsigned axis) { return static_cast<double>(c >> axis & 1U); };
      greatest = std::max(greatest, patch.jacobian({bit(0), bit(1), bit(2)}));
    }
    for (;;) {
      const Point coordinates{draw(engine), draw(engine), draw(engine)};
      if (!(draw(engine) * greatest > patch.jacobian(coordinates))) return coordinates;
    }
  }

  VectorField field_;
  Patches patches_;
  AllSpeeds speeds_;
  bool is_on_globe_;
  /// The running sum of the patches' chances.
  std::vector<double> sums_;
};

std::optional<Plane> slice_of(const VectorField& field) {
  return field.plane() != nullptr ? std::optional(*field.plane()) : std::nullopt;
}

}  // namespace

bool fills_its_grid(const VectorField& field) {
  return field.mesh() == nullptr && !is_polar(field.coordinates()) &&
         (field.plane() == nullptr || std::ranges::count(field.grid().shape, 1) > 0);
}

Grid one_cell(const Box& box) {
  return {.shape = {2, 2, 2},
          .origin = box.min,
          .spacing = {box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]}};
}

Box bounds_within(const VectorField& field, const std::optional<Box>& bounds) {
  const Box whole = field.bounds();
  Box region = bounds.value_or(whole);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = std::max(region.min[axis], whole.min[axis]);
    region.max[axis] = std::min(region.max[axis], whole.max[axis]);
    if (region.min[axis] > region.max[axis]) return whole;
  }
  return region;
}

Grid seeding_grid(const VectorField& field) {
  if (fills_its_grid(field)) return field.grid();
  Grid grid = one_cell(field.bounds());
  if (is_polar(field.coordinates())) {
    for (std::size_t axis = 0; axis < 3; ++axis) grid.shape[axis] = grid.spacing[axis] > 0 ? 2 : 1;
  } else if (const std::optional<Plane> plane = plane_of(field); plane && is_aligned(*plane)) {
    grid.shape[nearest_axis(*plane)] = 1;
    grid.origin = onto_plane(*plane, grid.origin);
  }
  return grid;
}

std::vector<SpeedSample> samples_in_cells(const VectorField& field, std::size_t count,
                                          const std::optional<Box>& bounds, double min_speed) {
  const auto is_inside = [&](const Point& p) { return !bounds || overlap({p, p}, *bounds); };
  std::vector<double> speeds;
  const std::vector<Point> points =
      PatchSampler(field, {field, plane_of(field), bounds}, min_speed, true)
          .points(count, 0, is_inside, &speeds);
  std::vector<SpeedSample> samples(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) samples[i] = {points[i], speeds[i]};
  return samples;
}

std::vector<Point> seeds_in_slice(const VectorField& field, std::size_t count,
                                  const std::optional<Box>& bounds, std::uint64_t random_seed) {
  return PatchSampler(field, {field, slice_of(field), bounds}).points(count, random_seed);
}

}  // namespace detail

template <std::same_as<VectorField> Field>
std::vector<Point> lattice_seeds(const Field& field, const std::array<std::size_t, 3>& counts) {
  if (field.mesh() == nullptr && field.plane() == nullptr)
    return lattice_seeds(detail::seeding_grid(field), counts);
  if (detail::fills_its_grid(field)) return lattice_seeds(field.grid(), counts);
  const std::optional<Plane> plane = detail::plane_of(field);
  if (!plane || (field.plane() == nullptr && field.mesh()->dimension() == 3))
    return lattice_seeds(detail::one_cell(field.bounds()), counts);
  const detail::Patches section(field, plane);
  Box box = section.size() > 0 ? section.bounds() : field.bounds();
  // The lattice is laid out along two axes, and lifted onto the plane along the third.
  const std::size_t axis = detail::nearest_axis(*plane);
  std::array<std::size_t, 3> layer = counts;
  layer[axis] = std::min<std::size_t>(layer[axis], 1);
  box.min[axis] = box.max[axis] = plane->point[axis];
  std::vector<Point> seeds = lattice_seeds(detail::one_cell(box), layer);
  for (Point& seed : seeds) seed[axis] -= detail::height_above(*plane, seed) / plane->normal[axis];
  return seeds;
}

template <std::same_as<VectorField> Field>
Point point_in_plane(const Field& field, double first, double second) {
  return point_in_plane(detail::seeding_grid(field), first, second);
}

template <std::same_as<VectorField> Field>
std::vector<Point> random_seeds(const Field& field, std::size_t count, std::uint64_t random_seed) {
  if (detail::is_polar(field.coordinates())) {
    std::vector<Point> seeds = random_seeds(field.grid(), count, random_seed);
    for (Point& seed : seeds) seed = detail::to_cartesian(field.coordinates(), seed);
    return seeds;
  }
  if (detail::fills_its_grid(field)) return random_seeds(field.grid(), count, random_seed);
  std::vector<Point> seeds =
      detail::PatchSampler(field, {field, detail::slice_of(field)}).points(count, random_seed);
  if (seeds.size() == count) return seeds;
  throw InputError(detail::failure(
      "invalid_seeds",
      "there is no room for seeds, since every cell{} has a masked, NaN or infinite vector; check "
      "{} and {}",
      field.plane() != nullptr ? " of the slice" : "", Option{"mask"}, Option{"vectors"}));
}

template <std::same_as<VectorField> Field>
std::vector<Point> sphere_seeds(const Field& field, const Point& center, double radius,
                                std::size_t count, std::uint64_t random_seed) {
  using namespace detail::point_arithmetic;
  if (detail::fills_its_grid(field) || detail::is_polar(field.coordinates()))
    return sphere_seeds(detail::seeding_grid(field), center, radius, count, random_seed);
  if (const std::optional<Plane> plane = detail::plane_of(field)) {
    return sphere_seeds(Grid{.shape = {2, 2, 1}, .direction = detail::axes_of(*plane)},
                        detail::onto_plane(*plane, center), radius, count, random_seed);
  }
  // This also checks the sphere.
  std::vector<Point> seeds =
      sphere_seeds(Grid{.shape = {2, 2, 2}}, center, radius, count, random_seed);
  if (field.mesh()->dimension() == 3) return seeds;
  const Point reach{radius, radius, radius};
  std::vector<Point> on_surface =
      detail::PatchSampler(field, {field, {}, Box{center - reach, center + reach}})
          .points(count, random_seed, [&](const Point& p) { return norm(p - center) <= radius; });
  // Too little of the surface may be inside. The tracer then moves those that are near onto it.
  return on_surface.size() == count ? on_surface : seeds;
}

template std::vector<Point> lattice_seeds(const VectorField&, const std::array<std::size_t, 3>&);
template Point point_in_plane(const VectorField&, double, double);
template std::vector<Point> random_seeds(const VectorField&, std::size_t, std::uint64_t);
template std::vector<Point> sphere_seeds(const VectorField&, const Point&, double, std::size_t,
                                         std::uint64_t);

}  // namespace clabi
