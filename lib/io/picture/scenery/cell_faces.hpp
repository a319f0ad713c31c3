#pragma once

// The faces and the corners of a mesh's cells.

#include "field/mesh/cell_table.hpp"
#include "io/picture/scenery/scalars.hpp"

namespace clabi::detail::picture {

/// A face's corners by their codes, in order round it.
struct FaceRing {
  std::size_t size = 0;
  std::array<std::uint8_t, 4> corners{};
};

inline FaceRing ring_of(const CellFace& face) {
  FaceRing ring{face.size, face.corners};
  if (face.size == 4) std::swap(ring.corners[2], ring.corners[3]);
  return ring;
}

/// Calls visit(rank, ring) for each face that has no twin.
template <class Visit>
void for_each_open_face(const CellTable& table, const Visit& visit) {
  for (std::size_t rank = 0; rank < table.size(); ++rank) {
    const CellFaces& faces = faces_of(table.cell(rank).shape, table.dimension);
    for (std::size_t face = 0; face < faces.size(); ++face)
      if (faces[face].size > 0 && table.is_open(rank, face)) visit(rank, ring_of(faces[face]));
  }
}

/// Gives the values at the corners that patch_of() gives.
std::array<float, 8> values_at_corners(const CellTable& table, std::size_t rank,
                                       const Scalars& scalars);
/// Takes the result of flow_of().
bool is_masked(const CellTable& table, std::size_t rank, const Scalars& flow);

/// Says whether a point lies in any of a volume's cells, whose faces count as flat.
bool lies_in_a_cell(const CellTable& table, const Point& p);

/// The normal points into the cell.
Plane plane_of_face(const std::array<Point, 8>& corners, const FaceRing& ring);

}  // namespace clabi::detail::picture
