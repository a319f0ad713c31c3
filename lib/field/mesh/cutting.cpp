#include "field/mesh/cutting.hpp"

#include <string_view>
#include <utility>

#include "field/mesh/cut/higher_order.hpp"
#include "field/mesh/cut/polygons.hpp"
#include "field/mesh/cut/polyhedra.hpp"

namespace clabi::detail {
namespace {

/// Gives the shape, and as digits the corner of each node.
std::pair<CellShape, std::string_view> corners_of_type(CellType type) {
  switch (type) {
    case CellType::triangle: return {CellShape::wedge, "012"};
    case CellType::pixel: return {CellShape::hexahedron, "0123"};
    case CellType::quad: return {CellShape::hexahedron, "0132"};
    case CellType::tetrahedron: return {CellShape::tetrahedron, "0124"};
    case CellType::voxel: return {CellShape::hexahedron, "01234567"};
    case CellType::wedge: return {CellShape::wedge, "012456"};
    case CellType::pyramid: return {CellShape::pyramid, "01324"};
    default: return {CellShape::hexahedron, "01324576"};
  }
}

/// A quadratic polygon lists its corners first, and then the nodes between them.
std::vector<std::uint32_t> ring_of_quadratic_polygon(std::span<const std::uint32_t> nodes) {
  std::vector<std::uint32_t> ring(nodes.size());
  for (std::size_t i = 0; i < ring.size(); ++i) ring[i] = nodes[i / 2 + i % 2 * ring.size() / 2];
  return ring;
}

SourceCell prism_as_polyhedron(std::span<const std::uint32_t> nodes) {
  const auto sides = static_cast<std::uint32_t>(nodes.size() / 2);
  const auto low = nodes.first(sides);
  const auto high = nodes.last(sides);
  SourceCell cell{nullptr, {low.rbegin(), low.rend()}, {sides, sides}};
  cell.nodes.insert(cell.nodes.end(), high.begin(), high.end());
  for (std::size_t i = 0; i < sides; ++i) {
    const std::size_t next = (i + 1) % sides;
    cell.nodes.insert(cell.nodes.end(), {low[i], low[next], high[next], high[i]});
    cell.face_sizes.push_back(4);
  }
  return cell;
}

}  // namespace

bool is_linear(const CellTypeInfo& type) {
  const auto number = static_cast<CellType>(type.number);
  return number == CellType::triangle || (number >= CellType::pixel && number <= CellType::pyramid);
}

LinearCell linear_cell(CellType type, std::span<const std::uint32_t> nodes) {
  const auto [shape, corners] = corners_of_type(type);
  LinearCell cell{shape};
  cell.points.fill(nodes[0]);
  for (std::size_t i = 0; i < corners.size(); ++i)
    cell.points[static_cast<std::size_t>(corners[i] - '0')] = nodes[i];
  return cell;
}

void CutSink::add_cell(CellType type, std::span<const std::uint32_t> nodes) {
  add(linear_cell(type, nodes));
}

void cut_cell(const SourceCell& cell, CutSink& sink) {
  constexpr auto triangle_strip = CellType{6};
  constexpr auto pentagonal_prism = CellType{15};
  constexpr auto hexagonal_prism = CellType{16};
  constexpr auto quadratic_polygon = CellType{36};
  const auto type = static_cast<CellType>(cell.type->number);
  const std::span<const std::uint32_t> nodes = cell.nodes;
  if (cell.type->lattice != NodeLattice::none) return cut_higher_order_cell(cell, sink);
  if (type == CellType::polygon) return cut_polygon(nodes, sink);
  if (type == quadratic_polygon) return cut_polygon(ring_of_quadratic_polygon(nodes), sink);
  if (type == pentagonal_prism || type == hexagonal_prism)
    return cut_polyhedron(prism_as_polyhedron(nodes), sink);
  if (type == CellType::polyhedron) return cut_polyhedron(cell, sink);
  if (type != triangle_strip) return sink.add_cell(type, nodes);
  for (std::size_t i = 2; i < nodes.size(); ++i)
    sink.add_cell(CellType::triangle, nodes.subspan(i - 2, 3));
}

}  // namespace clabi::detail
