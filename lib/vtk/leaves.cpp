#include "vtk/leaves.hpp"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>

#include "clabi/error.hpp"
#include "vtk/arrays.hpp"

namespace clabi::detail::filter {
namespace {

/// Gives null if no flag has any of these bits.
const unsigned char* flags_with(vtkUnsignedCharArray* flags, vtkIdType count, unsigned bits) {
  if (flags == nullptr) return nullptr;
  require_tuples(*flags, count);
  const unsigned char* first = flags->GetPointer(0);
  return std::any_of(first, first + count, [&](unsigned flag) { return (flag & bits) != 0; })
             ? first
             : nullptr;
}

HiddenCells flagged_cells(vtkDataSet& data, unsigned cell_bits) {
  constexpr unsigned point_bit = vtkDataSetAttributes::HIDDENPOINT;
  const vtkIdType point_count = data.GetNumberOfPoints();
  const auto* of_points = flags_with(data.GetPointGhostArray(), point_count, point_bit);
  const auto* of_cells = flags_with(data.GetCellGhostArray(), data.GetNumberOfCells(), cell_bits);
  HiddenCells hidden;
  if (of_points == nullptr && of_cells == nullptr) return hidden;
  vtkNew<vtkIdList> points;
  const auto is_hidden_point = [&](vtkIdType id) {
    return id >= 0 && id < point_count && (of_points[id] & point_bit) != 0;
  };
  for (vtkIdType cell = 0, count = data.GetNumberOfCells(); cell < count; ++cell) {
    if (of_points != nullptr) data.GetCellPoints(cell, points);
    hidden.push_back((of_cells != nullptr && (of_cells[cell] & cell_bits) != 0) ||
                     std::any_of(points->begin(), points->end(), is_hidden_point));
  }
  return hidden;
}

/// A block of AMR, which lies along the axes. Across a plane it has one cell, of no width.
struct Patch {
  Patch(vtkImageData& image, HiddenCells& flags) : hidden(&flags) {
    const double* bounds = image.GetBounds();
    for (std::size_t a = 0; a < 3; ++a) {
      low[a] = bounds[2 * a];
      high[a] = bounds[2 * a + 1];
      const int* extent = image.GetExtent() + 2 * a;
      cells[a] = static_cast<std::size_t>(std::max(extent[1] - extent[0], 1));
      width[a] = (high[a] - low[a]) / static_cast<double>(cells[a]);
      if (width[a] > 0) cell_size *= width[a];
    }
  }

  std::size_t id_of(std::size_t i, std::size_t j, std::size_t k) const {
    return i + cells[0] * (j + cells[1] * k);
  }

  HiddenCells* hidden;
  std::array<double, 3> low{};
  std::array<double, 3> high{};
  std::array<double, 3> width{};
  std::array<std::size_t, 3> cells{};
  double cell_size = 1;
};

/// Pairs the coarse cells along an axis with the fine ones at their centres.
std::vector<std::array<std::size_t, 2>> overlap(const Patch& coarse, const Patch& fine,
                                                std::size_t a) {
  if (coarse.width[a] == 0 || fine.width[a] == 0) return {{0, 0}};
  std::vector<std::array<std::size_t, 2>> pairs;
  for (std::size_t i = 0; i < coarse.cells[a]; ++i) {
    const double centre = coarse.low[a] + (static_cast<double>(i) + 0.5) * coarse.width[a];
    const double index = (centre - fine.low[a]) / fine.width[a];
    if (index > 0.25 && index < static_cast<double>(fine.cells[a]) - 0.25)
      pairs.push_back({i, static_cast<std::size_t>(index)});
  }
  return pairs;
}

void hide_covered(const Patch& coarse, const Patch& fine) {
  if (!(fine.cell_size < 0.99 * coarse.cell_size)) return;
  for (std::size_t a = 0; a < 3; ++a) {
    if (fine.low[a] > coarse.high[a] || fine.high[a] < coarse.low[a]) return;
  }
  const std::array along{overlap(coarse, fine, 0), overlap(coarse, fine, 1),
                         overlap(coarse, fine, 2)};
  for (const auto& z : along[2]) {
    for (const auto& y : along[1]) {
      for (const auto& x : along[0]) {
        // A fine ghost cell covers nothing. Where still finer cells hide one, those cover instead.
        if (!fine.hidden->empty() && (*fine.hidden)[fine.id_of(x[1], y[1], z[1])] != 0) continue;
        coarse.hidden->resize(coarse.cells[0] * coarse.cells[1] * coarse.cells[2]);
        (*coarse.hidden)[coarse.id_of(x[0], y[0], z[0])] = 1;
      }
    }
  }
}

/// The patches' positions decide, since an application need not have flagged the refined cells, and
/// a reader may have flagged those of levels that it did not load.
void hide_refined(std::span<vtkDataSet* const> leaves, std::vector<HiddenCells>& hidden) {
  std::vector<Patch> patches;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (auto* image = vtkImageData::SafeDownCast(leaves[i]))
      patches.emplace_back(*image, hidden[i]);
  }
  std::erase_if(patches, [](const Patch& patch) { return !std::isfinite(patch.low[0]); });
  std::ranges::sort(patches, {}, [](const Patch& patch) { return patch.low[0]; });
  for (auto a = patches.begin(); a != patches.end(); ++a) {
    for (auto b = a + 1; b != patches.end() && b->low[0] <= a->high[0]; ++b) {
      hide_covered(*a, *b);
      hide_covered(*b, *a);
    }
  }
}

}  // namespace

std::vector<vtkDataSet*> leaves_of(vtkDataObject& object) {
  if (!object.IsA("vtkDataSet") && !object.IsA("vtkCompositeDataSet")) {
    throw InputError(std::string("the input is a ") + object.GetClassName() +
                     ", but it must be a vtkDataSet or a composite of them");
  }
  std::vector<vtkDataSet*> leaves = vtkCompositeDataSet::GetDataSets(&object);
  std::erase_if(leaves, [](vtkDataSet* leaf) { return leaf->GetNumberOfPoints() == 0; });
  return leaves;
}

int dimension_of(vtkDataSet& data) {
  if (auto* image = vtkImageData::SafeDownCast(&data)) return image->GetDataDimension();
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&data)) return grid->GetDataDimension();
  if (auto* grid = vtkStructuredGrid::SafeDownCast(&data)) return grid->GetDataDimension();
  int dimension = 0;
  std::bitset<256> seen;
  vtkNew<vtkGenericCell> example;
  for (vtkIdType cell = 0, count = data.GetNumberOfCells(); cell < count && dimension < 3; ++cell) {
    const auto type = static_cast<std::uint8_t>(data.GetCellType(cell));
    if (seen[type]) continue;
    seen[type] = true;
    example->SetCellType(type);
    dimension = std::max(dimension, example->GetCellDimension());
  }
  return dimension;
}

void drop_boundaries(std::vector<vtkDataSet*>& leaves) {
  std::vector<vtkDataSet*> kept;
  int highest = 0;
  for (vtkDataSet* leaf : leaves) {
    const int dimension = dimension_of(*leaf);
    if (dimension > highest) kept.clear();
    highest = std::max(highest, dimension);
    if (dimension == highest) kept.push_back(leaf);
  }
  leaves = std::move(kept);
}

std::vector<HiddenCells> find_hidden_cells(std::span<vtkDataSet* const> leaves,
                                           vtkDataObject& whole) {
  const bool is_amr = whole.IsA("vtkUniformGridAMR") || whole.IsA("vtkOverlappingAMR");
  unsigned bits = vtkDataSetAttributes::HIDDENCELL;
  // A lone leaf's ghost cells are the only cells in their place.
  if (leaves.size() > 1) bits |= vtkDataSetAttributes::DUPLICATECELL;
  if (leaves.size() > 1 && !is_amr) bits |= vtkDataSetAttributes::REFINEDCELL;
  std::vector<HiddenCells> hidden;
  for (vtkDataSet* leaf : leaves) hidden.push_back(flagged_cells(*leaf, bits));
  if (is_amr) hide_refined(leaves, hidden);
  return hidden;
}

}  // namespace clabi::detail::filter
