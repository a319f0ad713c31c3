#include "field/mesh/cutting.hpp"

#include <string_view>
#include <utility>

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

void cut_polygon(std::span<const std::uint32_t> nodes, CutSink& sink) {
  if (nodes.size() < 3) return;
  if (nodes.size() < 5)
    return sink.add_cell(nodes.size() == 3 ? CellType::triangle : CellType::quad, nodes);
  const std::uint32_t centre = sink.add_centre(nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    sink.add_cell(CellType::triangle, {nodes[i], nodes[(i + 1) % nodes.size()], centre});
}

/// A face with three or four corners stays whole, so that it matches a neighbour of any type.
void cut_polyhedron(const SourceCell& cell, CutSink& sink) {
  const std::uint32_t apex = sink.add_centre(cell.distinct_nodes());
  std::span<const std::uint32_t> rest = cell.nodes;
  for (const std::size_t size : cell.face_sizes) {
    const auto face = std::exchange(rest, rest.subspan(size)).first(size);
    if (size == 3) sink.add_cell(CellType::tetrahedron, {face[0], face[1], face[2], apex});
    if (size == 4) sink.add_cell(CellType::pyramid, {face[0], face[1], face[2], face[3], apex});
    if (size < 5) continue;
    const std::uint32_t centre = sink.add_centre(face);
    for (std::size_t i = 0; i < size; ++i)
      sink.add_cell(CellType::tetrahedron, {face[i], face[(i + 1) % size], centre, apex});
  }
}

}  // namespace

void CutSink::add_cell(CellType type, std::span<const std::uint32_t> nodes) {
  const auto [shape, corners] = corners_of_type(type);
  LinearCell cell{shape};
  cell.points.fill(nodes[0]);
  for (std::size_t i = 0; i < corners.size(); ++i)
    cell.points[static_cast<std::size_t>(corners[i] - '0')] = nodes[i];
  add(cell);
}

std::uint32_t CutSink::add_centre(std::span<const std::uint32_t> nodes) {
  std::vector<WeightedPoint> terms;
  for (const std::uint32_t node : nodes) terms.push_back({node});
  return add_point(terms);
}

void cut_cell(const SourceCell& cell, CutSink& sink) {
  constexpr auto triangle_strip = CellType{6};
  const auto type = static_cast<CellType>(cell.type->number);
  const std::span<const std::uint32_t> nodes = cell.nodes;
  if (type == CellType::polygon) return cut_polygon(nodes, sink);
  if (type == CellType::polyhedron) return cut_polyhedron(cell, sink);
  if (type != triangle_strip) return sink.add_cell(type, nodes);
  for (std::size_t i = 2; i < nodes.size(); ++i)
    sink.add_cell(CellType::triangle, nodes.subspan(i - 2, 3));
}

}  // namespace clabi::detail
