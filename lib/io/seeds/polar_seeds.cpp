#include "io/seeds/polar_seeds.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/coordinates/polar_axes.hpp"
#include "io/tables/column_roles.hpp"

namespace clabi::detail {
namespace {

struct SeedColumn {
  const Column* column;
  AxisKind kind;
  std::vector<double> values{};
};

void convert_seed_angles(Table& table, std::vector<SeedColumn>& columns) {
  const auto own_unit = [](const SeedColumn& own) {
    const std::optional<bool> told = is_in_degrees(own.column->name, own.column->unit);
    return is_geographic(own.column->name) ? std::optional(told.value_or(true)) : told;
  };
  const bool are_large = std::ranges::any_of(columns, [&](const SeedColumn& own) {
    if (!is_angle(own.kind) || own.values.empty()) return false;
    const auto [least, greatest] = std::ranges::minmax(own.values);
    return own_unit(own).value_or(exceeds_radians(least, greatest));
  });
  for (SeedColumn& own : columns) {
    if (!is_angle(own.kind) || !own_unit(own).value_or(are_large)) continue;
    for (double& value : own.values) value /= degrees_per_radian;
    if (own_unit(own)) continue;
    table.messages.push_back(
        warning("angle_unit_guessed",
                "{}: by the range of the angles, {} is taken to be in degrees; "
                "a unit such as [deg] in the header would settle that",
                table.file, quote(own.column->name)));
  }
}

/// With only a radius and one angle, the field shows which plane is meant.
Coordinates system_of_seeds(const std::vector<SeedColumn>& columns, Coordinates of_field,
                            const Box& box) {
  const auto has = [&](AxisKind kind) {
    return std::ranges::count(columns, kind, &SeedColumn::kind) > 0;
  };
  if (has(AxisKind::height)) return Coordinates::cylindrical;
  if (columns.size() == 3 || !has(AxisKind::radius) || has(AxisKind::colatitude))
    return Coordinates::spherical;
  if (!has(AxisKind::theta) || box.min[2] == box.max[2]) return Coordinates::cylindrical;
  if (of_field == Coordinates::spherical || box.min[1] == box.max[1]) return Coordinates::spherical;
  throw InputError(failure("bad_seeds", "the seeds have only r and theta; add phi or z"));
}

}  // namespace

std::vector<Point> polar_seeds(Table& table, const AxisColumns& columns, Coordinates coordinates,
                               const Box& box) {
  const std::vector<std::size_t> present = present_columns(columns);
  std::vector<SeedColumn> read;
  for (const std::size_t i : present)
    read.push_back({&table.columns[i], axis_kind(table.columns[i].name)});
  table.scan(present, [&](std::span<const double> values, std::uint64_t line) {
    check_position(table, present, values, line);
    for (std::size_t i = 0; i < values.size(); ++i) read[i].values.push_back(values[i]);
  });
  convert_seed_angles(table, read);
  const Coordinates system = system_of_seeds(read, coordinates, box);
  const bool is_map = coordinates == Coordinates::lonlat;
  const bool has_radius = std::ranges::count(read, AxisKind::radius, &SeedColumn::kind) > 0;
  if (!has_radius && !is_map) throw InputError(failure("bad_seeds", "the seeds have no r; add it"));
  constexpr double right = std::numbers::pi / 2;
  const bool is_flat = box.min[2] == box.max[2];
  const double flat_z = is_flat && system == Coordinates::cylindrical ? box.min[2] : 0;
  std::vector<Point> seeds(read[0].values.size(), {1, 0, flat_z});
  for (std::size_t c = 0; c < read.size(); ++c) {
    const AxisKind kind = read[c].kind;
    std::size_t place = kind == AxisKind::radius ? 0 : kind == AxisKind::height ? 2 : 1;
    const bool follows_angle = c > 0 && is_angle(read[c - 1].kind) && kind != AxisKind::latitude;
    if (is_angle(kind) && (follows_angle || kind == AxisKind::longitude)) place = 2;
    for (std::size_t i = 0; i < seeds.size(); ++i)
      seeds[i][place] = kind == AxisKind::latitude ? right - read[c].values[i] : read[c].values[i];
  }
  for (Point& seed : seeds) {
    if (system == Coordinates::spherical && std::abs(seed[1] - right) > right + 1e-3) {
      throw InputError(failure("bad_seeds",
                               "a seed has a colatitude of {:g} radians, which must lie from 0 to "
                               "pi; theta is the colatitude, and phi the azimuth",
                               seed[1]));
    }
    const double radius = seed[0];
    seed = to_cartesian(system, seed);
    if (is_map) seed = from_cartesian(coordinates, seed);
    if (is_flat && (is_map || std::abs(seed[2] - box.min[2]) < 1e-6 * radius)) {
      seed[2] = box.min[2];
    } else if (is_map) {
      seed[2] = radius;
    }
  }
  return seeds;
}

}  // namespace clabi::detail
