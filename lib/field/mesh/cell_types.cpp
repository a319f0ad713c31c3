#include "field/mesh/cell_types.hpp"

#include <array>

namespace clabi::detail {
namespace {

bool any_count(std::size_t /*nodes*/) { return true; }

constexpr auto cell_types = std::to_array<CellTypeInfo>({
    {0, "empty cell", 0, 0, any_count},
    {1, "vertex", 0, 1},
    {2, "poly-vertex", 0, 0, any_count},
    {3, "line", 1, 2},
    {4, "polyline", 1, 0, any_count},
    {5, "triangle", 2, 3},
    {6, "triangle strip", 2, 0, any_count},
    {7, "polygon", 2, 0, any_count},
    {8, "pixel", 2, 4},
    {9, "quad", 2, 4},
    {10, "tetrahedron", 3, 4, nullptr, true},
    {11, "voxel", 3, 8},
    {12, "hexahedron", 3, 8},
    {13, "wedge", 3, 6},
    {14, "pyramid", 3, 5},
    {21, "quadratic edge", 1, 3},
    {35, "cubic line", 1, 4},
    {42, "polyhedron", 3, 0, any_count},
    {68, "Lagrange curve", 1, 0, any_count},
    {75, "Bezier curve", 1, 0, any_count},
});

constexpr auto types_by_number = [] {
  std::array<const CellTypeInfo*, 256> table{};
  for (const CellTypeInfo& type : cell_types) table[static_cast<std::size_t>(type.number)] = &type;
  return table;
}();

}  // namespace

const CellTypeInfo* find_cell_type(std::int64_t number) {
  const auto index = static_cast<std::uint64_t>(number);
  return index < types_by_number.size() ? types_by_number[index] : nullptr;
}

}  // namespace clabi::detail
