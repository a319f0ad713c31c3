#pragma once

// The cells that lines are traced in. cl/trace/mesh/faces.cl describes their coordinates.

#include <array>
#include <cstddef>
#include <cstdint>

namespace clabi::detail {

/// Bit 0 says that r + s <= 1, and bit 1 that the cell narrows to a point at t = 1. On a surface,
/// a quad counts as a hexahedron and a triangle as a wedge, with just their corners at t = 0.
enum class CellShape : std::uint8_t { hexahedron, wedge, pyramid, tetrahedron };

/// A corner's code is r + 2 s + 4 t. Each set bit here is a corner that the shape has.
constexpr unsigned corner_set(CellShape shape, int dimension) {
  constexpr std::array<unsigned, 4> sets{0xff, 0x77, 0x1f, 0x17};
  return sets[static_cast<std::size_t>(shape)] & (dimension == 2 ? 0x0fU : 0xffU);
}

inline bool has_corner(unsigned set, std::size_t corner) { return (set >> corner & 1U) != 0; }

struct LinearCell {
  CellShape shape = CellShape::hexahedron;
  /// The point at each corner's code. The corners that the shape lacks have the first one's point.
  std::array<std::uint32_t, 8> points{};
};

/// Faces 0 to 2 are those where r, s or t is 0, and faces 3 to 5 lie opposite them.
struct CellFace {
  /// It is 0 for a face that the shape lacks, or that is an earlier face again.
  std::size_t size = 0;
  /// The corners at which the two other coordinates are (0, 0), (1, 0), (0, 1) and (1, 1).
  std::array<std::uint8_t, 4> corners{};
};

using CellFaces = std::array<CellFace, 6>;

constexpr CellFaces faces_for(unsigned shape, int dimension) {
  const bool is_triangular = (shape & 1U) != 0;
  const bool is_pointed = (shape & 2U) != 0;
  // Along an upper face, this says whether coordinate a falls as coordinate b rises.
  const auto falls = [&](unsigned a, unsigned b) {
    return a + b == 1 ? is_triangular : a == 2 ? is_triangular && is_pointed : is_pointed;
  };
  const unsigned set = corner_set(static_cast<CellShape>(shape), dimension);
  CellFaces faces{};
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned a = face % 3;
    const unsigned b = a == 0 ? 1 : 0;
    const unsigned c = a == 2 ? 1 : 2;
    const bool is_repeat = (face == 4 && is_triangular) || (face == 5 && is_pointed);
    if (is_repeat || (dimension == 2 && a == 2)) continue;
    for (unsigned uv = 0; uv < 4; ++uv) {
      const unsigned u = uv & 1U;
      const unsigned v = uv >> 1U;
      const unsigned fall = (falls(a, b) ? u : 0) + (falls(a, c) ? v : 0);
      const unsigned corner = u << b | v << c | (face >= 3 && fall == 0 ? 1U << a : 0);
      if ((set >> corner & 1U) == 0 || (face >= 3 && fall > 1)) continue;
      faces[face].corners[faces[face].size++] = static_cast<std::uint8_t>(corner);
    }
  }
  return faces;
}

inline const CellFaces& faces_of(CellShape shape, int dimension) {
  static constexpr std::array all{faces_for(0, 3), faces_for(1, 3), faces_for(2, 3),
                                  faces_for(3, 3), faces_for(0, 2), faces_for(1, 2)};
  return all[static_cast<std::size_t>(shape) + (dimension == 2 ? 4 : 0)];
}

}  // namespace clabi::detail
