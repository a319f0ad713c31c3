// Builds a mesh's CellTable: it cuts the cells, tidies and sorts them, and links their faces.

#include <algorithm>
#include <cmath>
#include <mutex>

#include "clabi/error.hpp"
#include "field/mesh/box_tree.hpp"
#include "field/mesh/cell_quality.hpp"
#include "field/mesh/hilbert_order.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/mesh/twins.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

/// The world's origin is kept where the mesh spans it, since fine features often lie there.
void place_points(const MeshData& mesh, CellTable& table) {
  using namespace point_arithmetic;
  const Box& box = mesh.bounds();
  double reach = 1e-290;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double origin = table.origin[axis] = std::clamp(0.0, box.min[axis], box.max[axis]);
    reach = std::max({reach, box.max[axis] - origin, origin - box.min[axis]});
  }
  // The middle of a curved face may lie a little beyond all the mesh's own points.
  table.unit = std::ldexp(2.0, std::ilogb(1.25 * reach)) / FixedPoint::range;
  table.points.resize(mesh.point_count());
  for (const BlockReader& block : mesh.readers()) {
    parallel_for(block.point_count(), 1U << 15U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        table.points.span()[block.first_point() + i] =
            FixedPoint::nearest(1 / table.unit * (block.point(i) - table.origin));
      }
    });
  }
}

class TableFiller : public CutSink {
 public:
  explicit TableFiller(CellTable& table) : table_(table) {}

  void cut_block(const BlockReader& block) {
    SourceCell cell;
    for (std::size_t i = 0; i < block.cell_count(); ++i) {
      if (block.is_hidden(i)) continue;
      block.read_cell(i, cell);
      source_ = static_cast<std::uint32_t>(block.first_cell() + i);
      if (cell.type->dimension == table_.dimension) cut_cell(cell, *this);
      if (std::max(table_.size(), table_.points.size()) > most_mesh_items) {
        throw InputError(failure("mesh_too_large",
                                 "cut into linear cells, the mesh passes the limit of {} points or "
                                 "cells; trace a part of it",
                                 most_mesh_items));
      }
    }
  }

  std::uint32_t add_point(std::span<const WeightedPoint> terms) override {
    using namespace point_arithmetic;
    Point sum{};
    double weights = 0;
    for (const auto [point, weight] : terms) {
      sum = sum + weight * position(point);
      weights += weight;
    }
    table_.derived_terms.insert(table_.derived_terms.end(), terms.begin(), terms.end());
    table_.derived_starts.push_back(table_.derived_terms.size());
    table_.points.extend(1)[0] =
        FixedPoint::nearest({sum[0] / weights, sum[1] / weights, sum[2] / weights});
    return static_cast<std::uint32_t>(table_.points.size() - 1);
  }

  Point position(std::uint32_t point) const override { return table_.points.span()[point].exact(); }

  void add(const LinearCell& cell) override {
    table_.records.extend(table_.record_size());
    table_.set_cell(table_.size(), cell);
    table_.source_cells.push_back(source_);
  }

 private:
  CellTable& table_;
  std::uint32_t source_ = 0;
};

/// Each cell becomes one record, so threads can share the work.
void copy_linear_cells(const MeshData& mesh, CellTable& table) {
  table.source_cells.resize(mesh.cell_count());
  table.records.resize(mesh.cell_count() * table.record_size());
  for (const BlockReader& block : mesh.readers()) {
    parallel_for(block.cell_count(), 1U << 15U, [&](std::size_t begin, std::size_t end) {
      SourceCell cell;
      for (std::size_t i = begin; i < end; ++i) {
        block.read_cell(i, cell);
        const std::size_t rank = block.first_cell() + i;
        table.set_cell(rank, linear_cell(static_cast<CellType>(cell.type->number), cell.nodes));
        table.source_cells[rank] = static_cast<std::uint32_t>(rank);
      }
    });
  }
}

void cut_cells(const MeshData& mesh, const ClosedAxes& closed, CellTable& table) {
  const bool are_tetrahedra = std::ranges::all_of(mesh.type_counts(), [&](const auto& entry) {
    return entry.first->is_tetrahedral || entry.first->dimension < table.dimension;
  });
  table.layout = are_tetrahedra ? CellLayout::tetrahedra : CellLayout::general;
  std::size_t linear_cells = 0;
  for (const auto& [type, count] : mesh.type_counts())
    linear_cells += is_linear(*type) && type->dimension == table.dimension ? count : 0;
  if (linear_cells == mesh.cell_count() && closed == ClosedAxes{})
    return copy_linear_cells(mesh, table);
  table.source_cells.clear();
  table.source_cells.reserve(mesh.cell_count());
  table.records.expect(mesh.cell_count() * table.record_size());
  TableFiller filler(table);
  if (closed != ClosedAxes{}) return filler.cut_block({mesh.blocks()[0], 0, 0, closed});
  for (const BlockReader& block : mesh.readers()) filler.cut_block(block);
}

/// Lists the cells of a mesh that is one whole block of hexahedra, and says whether it is.
bool list_structured_cells(const MeshData& mesh, CellTable& table) {
  const BlockReader& block = mesh.readers()[0];
  if (mesh.readers().size() > 1 || !block.is_structured() || table.dimension < 3 ||
      mesh.type_counts().begin()->second < block.cell_count())
    return false;
  table.layout = CellLayout::structured;
  const auto [nx, ny, nz] = table.shape = block.shape();
  table.source_cells.reserve(block.cell_count());
  for (std::size_t row = 0; row < ny * (nz - 1); ++row) {
    for (std::size_t i = 0; i + 1 < nx && row % ny + 1 < ny; ++i)
      table.source_cells.push_back(static_cast<std::uint32_t>(row * nx + i));
  }
  table.open_faces = 2 * ((nx - 1) * (ny - 1) + (ny - 1) * (nz - 1) + (nz - 1) * (nx - 1));
  return true;
}

void sort_corners(const CellTable& table, LinearCell& cell) {
  std::array sorted{cell.points[0], cell.points[1], cell.points[2], cell.points[4]};
  const std::span<const FixedPoint> points = table.points.span();
  for (const auto& [low, high] : {std::pair{0U, 1U}, {2, 3}, {0, 2}, {1, 3}, {1, 2}})
    if (points[sorted[high]] < points[sorted[low]]) std::swap(sorted[low], sorted[high]);
  cell.points = {sorted[0], sorted[1], sorted[2], sorted[0], sorted[3]};
}

struct CellSurvey {
  void add(const CellSurvey& other) {
    log_jacobians += other.log_jacobians;
    shortest_edge = std::min(shortest_edge, other.shortest_edge);
    shapes |= other.shapes;
    is_regular = is_regular && other.is_regular;
  }

  /// The sum is whole, so that it does not depend on how threads share the cells.
  std::int64_t log_jacobians = 0;
  double shortest_edge = INFINITY;
  unsigned shapes = 0;
  /// No cell is flat or has a collapsed edge.
  bool is_regular = true;
};

/// Gives the cell its true shape and its order of corners, and returns its flags.
std::uint8_t tidy_cell(CellTable& table, std::size_t rank, CellSurvey& survey) {
  LinearCell cell = table.cell(rank);
  if (table.layout == CellLayout::tetrahedra) sort_corners(table, cell);
  const auto judge = [&] {
    return judge_cell(corner_positions(table, cell), cell.shape, table.dimension);
  };
  CellQuality quality = judge();
  survey.is_regular = survey.is_regular && !quality.has_collapsed_edge && !quality.is_flat;
  if (quality.has_collapsed_edge && table.layout == CellLayout::general) {
    cell = without_collapsed_edges(cell, corner_positions(table, cell), table.dimension);
    quality = judge();
  }
  if (table.layout != CellLayout::structured) table.set_cell(rank, cell);
  if (quality.is_flat) return flat_cell;
  survey.log_jacobians += std::ilogb(quality.jacobian);
  survey.shortest_edge = std::min(survey.shortest_edge, quality.shortest_edge);
  survey.shapes |= 1U << static_cast<unsigned>(cell.shape);
  return static_cast<std::uint8_t>((quality.is_tangled ? tangled_cell : 0) |
                                   (quality.jacobian < 0 ? left_handed_cell : 0));
}

CellSurvey tidy_cells(CellTable& table, std::vector<std::uint8_t>& flags) {
  flags.resize(table.size());
  CellSurvey whole;
  std::mutex mutex;
  parallel_for(table.size(), 1U << 14U, [&](std::size_t begin, std::size_t end) {
    CellSurvey part;
    for (std::size_t rank = begin; rank < end; ++rank) flags[rank] = tidy_cell(table, rank, part);
    const std::scoped_lock lock(mutex);
    whole.add(part);
  });
  return whole;
}

/// Gives the number of the mesh's cells that have a piece with this flag, and the first of them.
std::pair<std::size_t, std::size_t> count_flagged(const CellTable& table,
                                                  const std::vector<std::uint8_t>& flags,
                                                  CellFlag flag) {
  std::vector<std::size_t> cells;
  for (std::size_t rank = 0; rank < table.size(); ++rank)
    if ((flags[rank] & flag) != 0) cells.push_back(source_cell(table, rank));
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return {cells.size(), cells.empty() ? SIZE_MAX : cells[0]};
}

}  // namespace

CellTable build_cell_table(const MeshData& mesh, const ClosedAxes& closed) {
  CellTable table;
  table.dimension = mesh.dimension();
  place_points(mesh, table);
  std::vector<std::uint8_t> flags;
  CellSurvey survey{.is_regular = false};
  if (closed == ClosedAxes{} && list_structured_cells(mesh, table))
    survey = tidy_cells(table, flags);
  if (!survey.is_regular) {
    cut_cells(mesh, closed, table);
    survey = tidy_cells(table, flags);
  }
  if (survey.shapes == 0) {
    throw InputError(failure("invalid_mesh",
                             "none of the mesh's {} cells has any {}; check its points and the "
                             "order of each cell's nodes",
                             mesh.cell_count(), table.dimension == 3 ? "volume" : "area"));
  }
  std::tie(table.flat_cells, table.first_flat) = count_flagged(table, flags, flat_cell);
  sort_along_curve(table, flags, flat_cell);
  if (table.layout != CellLayout::structured) {
    renumber_points(table);
    find_same_points(table);
    link_twins(table, flags);
  }
  std::tie(table.tangled_cells, table.first_tangled) = count_flagged(table, flags, tangled_cell);
  build_box_tree(table);

  table.shapes = survey.shapes;
  const double mean_log =
      static_cast<double>(survey.log_jacobians) / static_cast<double>(table.size());
  table.mean_width = table.unit * std::exp2((mean_log + 0.5) / table.dimension);
  const std::uint32_t none = FixedPoint::nearest({}).fractions;
  table.needs_fractions = survey.shortest_edge < 0x1p14 &&
                          std::ranges::any_of(table.points.span(), [&](const FixedPoint& point) {
                            return point.fractions != none;
                          });
  return table;
}

}  // namespace clabi::detail
