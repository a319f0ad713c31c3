#pragma once

// The mesh that a table's rows are the points of, where they lie on no lattice along the axes.

#include <cstddef>
#include <optional>
#include <vector>

#include "clabi/field/mesh.hpp"
#include "io/tables/placed_rows.hpp"

namespace clabi::detail {

struct TableMesh {
  std::size_t point_of(std::size_t row) const { return points.empty() ? row : points[row]; }

  Mesh mesh;
  /// Each row's point, unless the rows come in the order of the points.
  std::vector<std::size_t> points{};
};

std::vector<Point> positions_of(const PlacedRows& rows);

/// Whether the rows fill the ordered zone that the file declares, and leave no cell tangled.
bool has_sound_cells(const PlacedRows& rows);

/// The finite elements or the ordered zone that the file declares, if any.
std::optional<TableMesh> declared_mesh(const PlacedRows& rows);

/// The curvilinear grid in which columns such as i, j and k give each row a place of its own.
std::optional<TableMesh> indexed_mesh(const PlacedRows& rows);

/// The curvilinear grid whose points come in the order of the rows. It warns of that guess. With
/// `needs_volume`, it takes no surface.
std::optional<TableMesh> ordered_mesh(const PlacedRows& rows, bool needs_volume);

}  // namespace clabi::detail
