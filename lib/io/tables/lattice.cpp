#include "io/tables/lattice.hpp"

#include <algorithm>

namespace clabi::detail {
namespace {

using AllLines = std::array<LatticeLines, 3>;

double points_on(const AllLines& lines) {
  double points = 1;
  for (const LatticeLines& along : lines) points *= static_cast<double>(along.positions.size());
  return points;
}

AllLines lines_with(const Survey& survey, Slack slack) {
  double extent = 0;
  for (const auto& values : survey.values)
    extent = std::max(extent, values.back() - values.front());
  AllLines lines;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lines[axis] = lattice_lines(survey.values[axis], slack, extent);
  }
  if (points_on(lines) <= static_cast<double>(survey.rows)) return lines;
  // The writer leaves rows out, and may have left out whole lines of them.
  for (LatticeLines& along : lines) {
    const std::vector<double> skipped = skipped_lines(along.positions);
    for (std::vector<double>* values : {&along.positions, &along.limits}) {
      values->insert(values->end(), skipped.begin(), skipped.end());
      std::ranges::sort(*values);
    }
  }
  return lines;
}

RowLattice place_rows(const PlacedRows& placed, AllLines lines) {
  RowLattice lattice;
  lattice.lines = std::move(lines);
  lattice.holes = lattice.points();
  lattice.is_given.resize(lattice.holes);
  lattice.is_repeated.resize(lattice.holes);
  placed.scan({}, [&](const Point& position, double, std::uint64_t) {
    const std::size_t point = lattice.point_at(position);
    if (lattice.is_given[point]) {
      lattice.is_repeated[point] = true;
      ++lattice.repeats;
    } else {
      lattice.is_given[point] = true;
      --lattice.holes;
    }
  });
  return lattice;
}

/// Counts the cells that have a row at every corner.
std::size_t whole_cells(const RowLattice& lattice) {
  const auto [nx, ny, nz] = lattice.shape();
  const std::size_t x = nx > 1 ? 1 : 0;
  const std::size_t y = ny > 1 ? nx : 0;
  const std::size_t z = nz > 1 ? nx * ny : 0;
  const std::array corners{std::size_t{0}, x, y, x + y, z, x + z, y + z, x + y + z};
  std::size_t count = 0;
  for (std::size_t p = 0; p + corners.back() < lattice.is_given.size(); ++p) {
    if (!lattice.is_given[p] || p % nx + x >= nx || p % (nx * ny) + y >= nx * ny) continue;
    if (std::ranges::all_of(corners, [&](auto step) { return lattice.is_given[p + step]; }))
      ++count;
  }
  return count;
}

/// Scattered points with short numbers lie on a lattice too, but seldom side by side.
bool is_coherent(const RowLattice& lattice) {
  const std::size_t given = lattice.points() - lattice.holes;
  return 2 * given > 3 * lattice.holes || 10 * whole_cells(lattice) >= given;
}

}  // namespace

Survey::Survey(const PlacedRows& placed) {
  std::array<DistinctValues, 3> distinct;
  placed.scan({}, [&](const Point& position, double, std::uint64_t) {
    for (std::size_t axis = 0; axis < 3; ++axis) distinct[axis].add(position[axis]);
    ++rows;
  });
  for (std::size_t axis = 0; axis < 3; ++axis) values[axis] = distinct[axis].sorted();
}

double Survey::points() const {
  double count = 1;
  for (const auto& along : values) count *= static_cast<double>(along.size());
  return count;
}

std::array<std::size_t, 3> RowLattice::shape() const {
  return {lines[0].positions.size(), lines[1].positions.size(), lines[2].positions.size()};
}

std::size_t RowLattice::points() const { return static_cast<std::size_t>(points_on(lines)); }

std::size_t RowLattice::point_at(const Point& position) const {
  std::size_t point = 0;
  for (std::size_t axis = 3; axis-- > 0;) {
    point = point * lines[axis].positions.size() + lines[axis].index_of(position[axis]);
  }
  return point;
}

std::optional<RowLattice> find_lattice(const PlacedRows& placed, const Survey& survey) {
  constexpr double most_points_per_row = 100;
  const auto rows = static_cast<double>(survey.rows);
  std::optional<RowLattice> best;
  // Close lines of a stretched grid look like one line that was printed unevenly. Only the rows
  // tell them apart: lines that are wrongly joined put several rows on a point.
  for (const Slack slack : {Slack::print, Slack::float_rounding, Slack::none}) {
    if (survey.rows == 0 || (best && best->repeats == 0)) break;
    if (survey.points() == rows && slack != Slack::none) continue;
    AllLines lines = lines_with(survey, slack);
    const double points = points_on(lines);
    if (points > most_points_per_row * rows || (best && points == points_on(best->lines))) continue;
    RowLattice lattice = place_rows(placed, std::move(lines));
    if (is_coherent(lattice) && (!best || lattice.repeats < best->repeats))
      best = std::move(lattice);
  }
  return best;
}

}  // namespace clabi::detail
