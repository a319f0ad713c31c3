#pragma once

// The lattice that a table's rows lie on, in whatever order they come.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/tables/lattice_lines.hpp"
#include "io/tables/placed_rows.hpp"

namespace clabi::detail {

/// The values that the rows have along each axis.
struct Survey {
  explicit Survey(const PlacedRows& placed);

  /// The count of points of the lattice through all the values.
  double points() const;

  std::array<std::vector<double>, 3> values;
  std::size_t rows = 0;
};

struct RowLattice {
  std::array<std::size_t, 3> shape() const;
  std::size_t points() const;
  /// The index of the point at a position, with x running fastest.
  std::size_t point_at(const Point& position) const;

  std::array<LatticeLines, 3> lines;
  /// By point: whether it has a row, and whether it has several.
  std::vector<bool> is_given;
  std::vector<bool> is_repeated;
  /// The count of rows at a point that already had one.
  std::size_t repeats = 0;
  /// The count of points with no row.
  std::size_t holes = 0;
};

/// Finds the lattice, or nothing if the rows are scattered.
std::optional<RowLattice> find_lattice(const PlacedRows& placed, const Survey& survey);

}  // namespace clabi::detail
