#include "field/mesh/mesh_data.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/cell_table.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace clabi {
namespace {

template <class Number>
PointsView interleaved_points(std::span<const Number> xyz) {
  if (xyz.size() % 3 != 0) {
    throw InputError(detail::failure(
        "size_mismatch", "the points have {} numbers, but each needs three", xyz.size()));
  }
  if (xyz.empty()) return {};
  constexpr std::ptrdiff_t stride = 3 * sizeof(Number);
  return {xyz.size() / 3,
          {ArrayView(&xyz[0], stride), ArrayView(&xyz[1], stride), ArrayView(&xyz[2], stride)}};
}

/// Marks each point that is named. Returns false at the first that does not exist.
bool mark_points(IndexView nodes, std::span<std::uint8_t> marks, std::uint8_t mark) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto node = static_cast<std::size_t>(nodes[i]);
    if (node >= marks.size()) return false;
    marks[node] = mark;
  }
  return true;
}

}  // namespace

PointsView::PointsView(std::span<const float> xyz) : PointsView(interleaved_points(xyz)) {}
PointsView::PointsView(std::span<const double> xyz) : PointsView(interleaved_points(xyz)) {}
PointsView::PointsView(std::span<const Point> points)
    : PointsView(std::span(points.empty() ? nullptr : points[0].data(), 3 * points.size())) {}

Mesh::Mesh(std::shared_ptr<const detail::MeshData> data) : data_(std::move(data)) {}

Mesh Mesh::view(const CurvilinearGrid& grid, std::shared_ptr<const void> owner) {
  return view(std::vector<MeshBlock>(1, {grid, {}, std::move(owner)}));
}

Mesh Mesh::view(const UnstructuredGrid& grid, std::shared_ptr<const void> owner) {
  return view(std::vector<MeshBlock>(1, {grid, {}, std::move(owner)}));
}

Mesh Mesh::view(std::vector<MeshBlock> blocks) {
  return Mesh(std::make_shared<const detail::MeshData>(std::move(blocks)));
}

std::span<const MeshBlock> Mesh::blocks() const { return data_->blocks(); }
std::size_t Mesh::point_count() const { return data_->point_count(); }
std::size_t Mesh::cell_count() const { return data_->cell_count(); }
int Mesh::dimension() const { return data_->dimension(); }
Box Mesh::bounds() const { return data_->bounds(); }

namespace detail {
namespace {

/// On a globe the mean is taken in space, since a cell may lie across the seam or round a pole.
Point mean_of_nodes(const SourceCell& cell, const BlockReader& block, Coordinates coordinates) {
  using namespace point_arithmetic;
  const auto point = [&](std::uint32_t node) { return block.point(node - block.first_point()); };
  const bool is_on_globe = coordinates == Coordinates::lonlat;
  Point sum{};
  for (const std::uint32_t node : cell.nodes)
    sum = sum + (is_on_globe ? to_cartesian(coordinates, point(node)) : point(node));
  const Point mean = 1 / static_cast<double>(cell.nodes.size()) * sum;
  if (!is_on_globe) return mean;
  const Point first = point(cell.nodes.front());
  const Point centre = from_cartesian(coordinates, mean);
  return {nearest_turn(centre[0], first[0], full_turn(coordinates)), centre[1], first[2]};
}

}  // namespace

template <class Work>
void MeshData::about_block(std::size_t block, const Work& work) const {
  try {
    work();
  } catch (const InputError& error) {
    if (blocks_.size() == 1) throw;
    throw InputError(phrase("block {}: {}", block, error.message()));
  }
}

MeshData::MeshData(std::vector<MeshBlock> blocks)
    : blocks_(std::move(blocks)),
      bounds_{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}} {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    about_block(i, [&] { readers_.emplace_back(blocks_[i], point_count_, cell_count_); });
    point_count_ += readers_.back().point_count();
    cell_count_ += readers_.back().cell_count();
    if (std::max(point_count_, cell_count_) > most_mesh_items) {
      throw InputError(failure("mesh_too_large",
                               "the mesh has at least {} points and {} cells, and the limit is {} "
                               "of each; trace a part of it",
                               point_count_, cell_count_, most_mesh_items));
    }
  }
  std::vector<std::uint8_t> point_dimensions(point_count_);
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    about_block(i, [&] { survey_cells(readers_[i], point_dimensions); });
  if (dimension_ < 2) {
    throw InputError(failure("invalid_mesh",
                             "none of the mesh's {} cells is both visible and more than a point or "
                             "a line; lines need cells with an area or a volume",
                             cell_count_));
  }
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    about_block(i, [&] { survey_points(readers_[i], point_dimensions); });
}

void MeshData::survey_cells(const BlockReader& block, std::vector<std::uint8_t>& point_dimensions) {
  SourceCell cell;
  const MeshBlock& given = blocks_[static_cast<std::size_t>(&block - readers_.data())];
  const auto* cells = std::get_if<UnstructuredGrid>(&given.grid);
  if (cells != nullptr && cells->offsets.size() + given.hidden.size() == 0 &&
      block.cell_count() > 0) {
    // Cells of one fixed size need only their points checked, which is several times faster.
    block.read_cell(0, cell);
    const auto own = std::span(point_dimensions).subspan(block.first_point(), block.point_count());
    if (mark_points(cells->connectivity, own, static_cast<std::uint8_t>(cell.type->dimension))) {
      type_counts_[cell.type] += block.cell_count();
      dimension_ = std::max(dimension_, cell.type->dimension);
      return;
    }
  }
  const CellTypeInfo* last_type = nullptr;
  std::size_t* count = nullptr;
  for (std::size_t i = 0; i < block.cell_count(); ++i) {
    if (block.is_hidden(i)) continue;
    block.read_cell(i, cell);
    if (cell.type != last_type) count = &type_counts_[last_type = cell.type];
    ++*count;
    dimension_ = std::max(dimension_, cell.type->dimension);
    const auto dimension = static_cast<std::uint8_t>(cell.type->dimension);
    for (const std::uint32_t node : cell.nodes)
      point_dimensions[node] = std::max(point_dimensions[node], dimension);
  }
}

void MeshData::survey_points(const BlockReader& block,
                             const std::vector<std::uint8_t>& point_dimensions) {
  for (std::size_t i = 0; i < block.point_count(); ++i) {
    if (point_dimensions[block.first_point() + i] != dimension_) continue;
    const Point p = block.point(i);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!(std::abs(p[axis]) < 1e300)) {
        throw InputError(failure("invalid_mesh",
                                 "point {} is at {}; a cell's points must be finite", i,
                                 fmt::to_string(fmt::join(p, ", "))));
      }
      bounds_.min[axis] = std::min(bounds_.min[axis], p[axis]);
      bounds_.max[axis] = std::max(bounds_.max[axis], p[axis]);
    }
  }
}

std::size_t MeshData::cells_passed_over() const {
  std::size_t sum = 0;
  for (const auto& [type, count] : type_counts_) sum += type->dimension < dimension_ ? count : 0;
  return sum;
}

Point MeshData::point(std::size_t index) const {
  const auto block = std::ranges::upper_bound(readers_, index, {}, &BlockReader::first_point) - 1;
  return block->point(index - block->first_point());
}

std::vector<Point> MeshData::positions(Centering centering, Coordinates coordinates) const {
  const bool of_points = centering == Centering::points;
  std::vector<Point> all(of_points ? point_count_ : cell_count_);
  for (const BlockReader& block : readers_) {
    const std::size_t count = of_points ? block.point_count() : block.cell_count();
    parallel_for(count, 1U << 15U, [&](std::size_t begin, std::size_t end) {
      SourceCell cell;
      for (std::size_t i = begin; i < end; ++i) {
        if (of_points) all[block.first_point() + i] = block.point(i);
        if (of_points || block.is_hidden(i)) continue;
        block.read_cell(i, cell);
        if (!cell.face_sizes.empty()) cell.nodes = cell.distinct_nodes();
        if (!cell.nodes.empty())
          all[block.first_cell() + i] = mean_of_nodes(cell, block, coordinates);
      }
    });
  }
  return all;
}

const CellTable& MeshData::table(const ClosedAxes& closed) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const CellTable>& table = tables_[closed];
  if (!table) table = std::make_shared<const CellTable>(build_cell_table(*this, closed));
  return *table;
}

std::array<std::size_t, 3> MeshData::shape(Centering centering) const {
  const bool of_points = centering == Centering::points;
  if (readers_.size() == 1) return of_points ? readers_[0].shape() : readers_[0].cell_shape();
  return {of_points ? point_count_ : cell_count_, 1, 1};
}

}  // namespace detail
}  // namespace clabi
