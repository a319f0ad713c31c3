#pragma once

// The pieces of what seeds are to fill: a mesh's cells, or the triangles where a plane cuts a
// field.

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

struct CellTable;

/// A cell of any shape, as a hexahedron or a quad whose corners may coincide.
struct Patch {
  /// Gives the volume or the area.
  double measure() const;
  Box bounds() const;
  /// These take coordinates from 0 to 1.
  Point at(const Point& coordinates) const;
  double jacobian(const Point& coordinates) const;
  /// Gives a quad's normal, which is as long as its area is large.
  Point normal() const;

  /// They are world positions, with the codes r + 2 s + 4 t. A quad repeats its own at t = 1.
  std::array<Point, 8> corners{};
  int dimension = 3;
  /// The cell's rank in the mesh's table.
  std::size_t rank = 0;
};

Patch patch_of(const CellTable& table, std::size_t rank);

class Patches {
 public:
  /// Takes the cells of a mesh, or the section of any volume by `plane`. With `bounds`, a section
  /// is clipped to them, and only the cells that may reach into them are kept.
  Patches(const VectorField& field, const std::optional<Plane>& plane,
          const std::optional<Box>& bounds = {});

  std::size_t size() const;
  Patch operator[](std::size_t index) const;
  int dimension() const;
  /// Null for a field on a Grid.
  const CellTable* table() const { return table_; }

  /// Gives the plane at which a section was cut, which lies a hair beside the one asked for.
  Plane cut() const;
  /// Gives the least box around them, along the columns of `axes`.
  Box bounds(const Matrix& axes = identity_matrix) const;
  /// Gives the sum of their volumes or areas.
  double measure() const;
  /// Gives the side of a cube or a square that is as large as the mean cell among them.
  double mean_cell_width() const;

 private:
  struct Triangle {
    std::array<Point, 3> corners;
    std::size_t rank;
  };

  void add_section(const Patch& cell, const std::optional<Box>& bounds);

  VectorField field_;
  const CellTable* table_ = nullptr;
  /// It is empty unless these are a section.
  std::optional<Plane> plane_;
  /// The cut is this high above the plane.
  double level_ = 0;
  std::vector<Triangle> triangles_;
  /// It is empty if all the cells are kept.
  std::optional<std::vector<std::size_t>> ranks_;
};

/// It holds nothing, so the box around it and another is that other.
inline constexpr Box no_box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

bool overlap(const Box& one, const Box& other);
Box around(const Box& one, const Box& other);

}  // namespace clabi::detail
