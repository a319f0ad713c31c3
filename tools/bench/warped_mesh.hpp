#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi::tools {

enum class MeshKind { curvilinear, hexahedra, tetrahedra };

/// ABC flow on a lattice of unit cells that is bent and jittered. A larger one has more of the same
/// cells. Its arrays are as lean as an application's can be, with floats and 32-bit indices.
class WarpedMesh {
 public:
  /// `size` counts the points along an index.
  WarpedMesh(MeshKind kind, std::size_t size);

  /// Views the arrays through a new Mesh, which has built no neighbours yet.
  VectorField field() const;
  /// Of the points, the vectors and the connectivity.
  std::size_t bytes() const;
  /// A box that lies wholly inside the mesh.
  Grid seed_box() const;

  std::span<float> points() { return points_; }
  std::span<float> vectors() { return vectors_; }
  std::span<std::int32_t> connectivity() { return connectivity_; }

 private:
  void add_cells(std::size_t first_point);

  MeshKind kind_;
  std::size_t size_;
  std::vector<float> points_;
  std::vector<float> vectors_;
  std::array<CellType, 1> type_;
  std::vector<std::int32_t> connectivity_;
};

}  // namespace clabi::tools
