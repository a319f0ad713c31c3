#include "field/mesh/block_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

template <class... Args>
[[noreturn]] void refuse_mesh(fmt::format_string<PhraseArgument<Args>...> format,
                              const Args&... args) {
  throw InputError(failure("invalid_mesh", format, args...));
}

const CellTypeInfo& type_of_cell(std::size_t cell, std::int64_t number) {
  const CellTypeInfo* type = find_cell_type(number);
  if (type == nullptr) {
    refuse_mesh(
        "cell {} has the type {}, which clabi cannot trace; cut the mesh into linear cells, as "
        "ParaView's filter Tessellate does",
        cell, number);
  }
  return *type;
}

}  // namespace

std::vector<std::uint32_t> SourceCell::distinct_nodes() const {
  std::vector<std::uint32_t> distinct = nodes;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

BlockReader::BlockReader(const MeshBlock& block, std::size_t points_before,
                         std::size_t cells_before, const ClosedAxes& closed)
    : grid_(std::get_if<Grid>(&block.grid)),
      cells_(std::get_if<UnstructuredGrid>(&block.grid)),
      hidden_(block.hidden),
      first_point_(points_before),
      first_cell_(cells_before) {
  if (cells_ != nullptr) {
    shape_[0] = cells_->points.count;
    points_.emplace(cells_->points.coordinates, shape_, nullptr);
    count_cells();
  } else if (grid_ != nullptr) {
    shape_ = sample_shape(*grid_, Centering::points);
  } else {
    const auto& grid = std::get<CurvilinearGrid>(block.grid);
    shape_ = sample_shape(Grid{.shape = grid.shape}, Centering::points);
    if (grid.points.count != point_count()) {
      refuse_mesh("a curvilinear grid of {} needs {} points, but {} were given",
                  fmt::to_string(fmt::join(shape_, " x ")), point_count(), grid.points.count);
    }
    points_.emplace(grid.points.coordinates, shape_, nullptr);
  }
  for (std::size_t axis = 0; axis < 3 && is_structured(); ++axis)
    cell_shape_[axis] = std::max<std::size_t>(shape_[axis] - (closed[axis] ? 0 : 1), 1);
  if (hidden_.size() > 0 && hidden_.size() != cell_count())
    refuse_mesh("{} cells have {} flags in `hidden`; give one each", cell_count(), hidden_.size());
}

void BlockReader::count_cells() {
  const auto& [points, types, offsets, connectivity] = *cells_;
  if (offsets.size() > 0) {
    cell_shape_[0] = offsets.size() - 1;
  } else if (types.size() == 0 && connectivity.size() == 0) {
    cell_shape_[0] = 0;
  } else {
    const std::size_t nodes = types.size() == 1 ? type_of_cell(0, types[0]).nodes : 0;
    if (nodes == 0) refuse_mesh("the cells need offsets, unless all have one type of a fixed size");
    if (connectivity.size() % nodes != 0) {
      refuse_mesh("the connectivity has {} entries, which is no multiple of the {} for each cell",
                  connectivity.size(), nodes);
    }
    cell_shape_[0] = connectivity.size() / nodes;
  }
  if (types.size() != 1 && types.size() != cell_count()) {
    refuse_mesh(
        "there are {} types for {} offsets; give a type for each cell or one for all, and one more "
        "offset than there are cells",
        types.size(), offsets.size());
  }
}

Point BlockReader::point(std::size_t index) const {
  std::array<std::size_t, 3> at{index, 0, 0};
  if (index >= shape_[0])
    at = {index % shape_[0], index / shape_[0] % shape_[1], index / shape_[0] / shape_[1]};
  if (points_) return {points_->number(0, at), points_->number(1, at), points_->number(2, at)};
  return grid_->position(
      {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])});
}

void BlockReader::read_structured(std::size_t index, SourceCell& cell) const {
  cell.nodes.assign(1, static_cast<std::uint32_t>(first_point_));
  std::size_t stride = 1;
  for (std::size_t axis = 0; axis < 3; stride *= shape_[axis++]) {
    if (shape_[axis] == 1) continue;
    const std::size_t low = index % cell_shape_[axis];
    const std::size_t high = low + 1 < shape_[axis] ? low + 1 : 0;
    index /= cell_shape_[axis];
    for (std::size_t i = 0, count = cell.nodes.size(); i < count; ++i) {
      cell.nodes.push_back(static_cast<std::uint32_t>(cell.nodes[i] + high * stride));
      cell.nodes[i] += static_cast<std::uint32_t>(low * stride);
    }
  }
  // A vertex, a line, a pixel and a voxel have their nodes in just this order.
  const std::size_t count = cell.nodes.size();
  cell.type = find_cell_type(count == 8 ? 11 : count == 4 ? 8 : count == 2 ? 3 : 1);
}

void BlockReader::read_nodes(std::size_t index, std::size_t first, std::size_t last,
                             SourceCell& cell) const {
  for (std::size_t i = first; i < last; ++i) {
    const std::int64_t node = cells_->connectivity[i];
    if (static_cast<std::uint64_t>(node) >= shape_[0]) {
      refuse_mesh("cell {} names the point {}, but there are {} points, numbered from 0", index,
                  node, shape_[0]);
    }
    cell.nodes.push_back(static_cast<std::uint32_t>(first_point_ + static_cast<std::size_t>(node)));
  }
}

void BlockReader::read_faces(std::size_t index, std::size_t first, std::size_t last,
                             SourceCell& cell) const {
  const std::int64_t faces = first < last ? cells_->connectivity[first++] : 0;
  while (first < last) {
    const auto size = static_cast<std::uint64_t>(cells_->connectivity[first]);
    if (size >= last - first) break;
    read_nodes(index, first + 1, first + 1 + size, cell);
    cell.face_sizes.push_back(static_cast<std::uint32_t>(size));
    first += 1 + size;
  }
  if (first < last || faces == 0 || std::ssize(cell.face_sizes) != faces) {
    refuse_mesh(
        "cell {} is a polyhedron, but its entries are not the number of faces and then each "
        "face's size and points",
        index);
  }
}

void BlockReader::read_cell(std::size_t index, SourceCell& cell) const {
  cell.face_sizes.clear();
  if (is_structured()) return read_structured(index, cell);
  const auto& [points, types, offsets, connectivity] = *cells_;
  const CellTypeInfo& type = type_of_cell(index, types[types.size() == 1 ? 0 : index]);
  const auto offset = [&, &listed = offsets](std::size_t i) {
    return listed.size() > 0 ? static_cast<std::size_t>(listed[i]) : i * type.nodes;
  };
  const std::size_t first = offset(index);
  const std::size_t last = offset(index + 1);
  if (first > last || last > connectivity.size()) {
    refuse_mesh("cell {} has the offsets {} and {}, which must rise and stay within the {} entries",
                index, offsets[index], offsets[index + 1], connectivity.size());
  }
  if (type.nodes > 0 ? last - first != type.nodes : !type.admits(last - first)) {
    const bool is_lagrange = type.nodes == 0 && type.lattice != NodeLattice::none;
    refuse_mesh("cell {} has {} points, which a {} cannot have{}", index, last - first, type.name,
                is_lagrange ? " with one order along all axes; if its orders differ, cut the mesh "
                              "into linear cells, as ParaView's filter Tessellate does"
                            : "");
  }
  cell.type = &type;
  cell.nodes.clear();
  if (type.number == static_cast<int>(CellType::polyhedron))
    return read_faces(index, first, last, cell);
  read_nodes(index, first, last, cell);
}

}  // namespace clabi::detail
