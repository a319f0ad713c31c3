#include "vtk/views.hpp"

#include <vtkCellArray.h>
#include <vtkExplicitStructuredGrid.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "clabi/error.hpp"
#include "vtk/arrays.hpp"
#include "vtk/leaves.hpp"
#include "vtk/points.hpp"

namespace clabi::detail::filter {
namespace {

Grid uniform_grid_of(vtkImageData& image) {
  Grid grid;
  const int* extent = image.GetExtent();
  Point first{};
  for (std::size_t a = 0; a < 3; ++a) {
    grid.shape[a] = static_cast<std::size_t>(extent[2 * a + 1] - extent[2 * a]) + 1;
    grid.direction[a] = load(image.GetDirectionMatrix()->GetData() + 3 * a);
    first[a] = extent[2 * a];
  }
  grid.spacing = load(image.GetSpacing());
  grid.origin = load(image.GetOrigin());
  grid.origin = grid.position(first);
  return grid;
}

Grid rectilinear_grid_of(vtkRectilinearGrid& data) {
  Grid grid;
  const std::array coordinates{data.GetXCoordinates(), data.GetYCoordinates(),
                               data.GetZCoordinates()};
  const int* extent = data.GetExtent();
  for (std::size_t a = 0; a < 3; ++a) {
    grid.shape[a] = static_cast<std::size_t>(extent[2 * a + 1] - extent[2 * a]) + 1;
    vtkDataArray* listed = coordinates[a];
    if (listed == nullptr || listed->GetNumberOfTuples() == 0)
      throw InputError(std::string("the grid has no coordinates along ") + "xyz"[a]);
    for (vtkIdType i = 0; i < listed->GetNumberOfTuples(); ++i)
      grid.coordinates[a].push_back(listed->GetComponent(i, 0));
  }
  return grid;
}

/// Gives the array of all of a data set's cells, or null if it has no such one.
vtkCellArray* cell_array_of(vtkDataSet& data) {
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(&data)) return grid->GetCells();
  if (auto* grid = vtkExplicitStructuredGrid::SafeDownCast(&data)) return grid->GetCells();
  auto* poly = vtkPolyData::SafeDownCast(&data);
  const bool has_only_polygons =
      poly != nullptr && poly->GetNumberOfPolys() == poly->GetNumberOfCells();
  return has_only_polygons ? poly->GetPolys() : nullptr;
}

/// Makes the views of one data set, and adds all that they show to a fingerprint.
class BlockViewer {
 public:
  BlockViewer(vtkDataSet& data, std::vector<std::size_t>& fingerprint)
      : data_(data), fingerprint_(fingerprint) {}

  MeshBlock view(HiddenCells hidden) {
    held_->hidden = std::move(hidden);
    return {view_grid(), noted(held_->hidden), held_};
  }

 private:
  struct Held {
    std::vector<vtkSmartPointer<vtkDataArray>> arrays;
    std::vector<Point> points;
    std::vector<std::uint8_t> types;
    std::vector<vtkIdType> offsets;
    std::vector<vtkIdType> connectivity;
    HiddenCells hidden;
  };

  template <class Range>
  const Range& noted(const Range& numbers) {
    const auto bytes = std::as_bytes(std::span(numbers));
    fingerprint_.push_back(
        std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    return numbers;
  }

  /// Gives no numbers unless the array holds them as this type, and interleaved.
  template <class Number>
  std::span<const Number> borrowed(vtkDataArray* array) {
    const Number* first = array != nullptr ? values_of<Number>(*array) : nullptr;
    if (first == nullptr) return {};
    held_->arrays.emplace_back(array);
    noted(std::array<const void*, 2>{array, first});
    return noted(std::span(first, static_cast<std::size_t>(array->GetNumberOfValues())));
  }

  IndexView borrowed_indices(vtkDataArray* array) {
    if (const auto narrow = borrowed<vtkTypeInt32>(array); !narrow.empty()) return narrow;
    return borrowed<vtkTypeInt64>(array);
  }

  PointsView view_points() {
    auto* set = vtkPointSet::SafeDownCast(&data_);
    vtkDataArray* array = set != nullptr ? set->GetPoints()->GetData() : nullptr;
    if (const auto xyz = borrowed<float>(array); !xyz.empty()) return xyz;
    if (const auto xyz = borrowed<double>(array); !xyz.empty()) return xyz;
    held_->points.resize(static_cast<std::size_t>(data_.GetNumberOfPoints()));
    vtkIdType id = 0;
    for (Point& point : held_->points) data_.GetPoint(id++, point.data());
    return std::span(noted(held_->points));
  }

  void copy_cells() {
    auto* grid = vtkUnstructuredGrid::SafeDownCast(&data_);
    vtkNew<vtkIdList> entries;
    held_->offsets = {0};
    vtkIdType cell = 0;
    for (const std::uint8_t type : held_->types) {
      if (type == VTK_POLYHEDRON && grid != nullptr) {
        grid->GetFaceStream(cell++, entries);
      } else {
        data_.GetCellPoints(cell++, entries);
      }
      held_->connectivity.insert(held_->connectivity.end(), entries->begin(), entries->end());
      held_->offsets.push_back(std::ssize(held_->connectivity));
    }
  }

  UnstructuredGrid view_cells() {
    for (vtkIdType cell = 0, count = data_.GetNumberOfCells(); cell < count; ++cell)
      held_->types.push_back(static_cast<std::uint8_t>(data_.GetCellType(cell)));
    UnstructuredGrid grid{view_points(), noted(held_->types)};
    // VTK keeps the faces of polyhedra apart from the other cells' points.
    vtkCellArray* cells = cell_array_of(data_);
    if (cells != nullptr && std::ranges::count(held_->types, VTK_POLYHEDRON) == 0) {
      grid.offsets = borrowed_indices(cells->GetOffsetsArray());
      grid.connectivity = borrowed_indices(cells->GetConnectivityArray());
      if (grid.offsets.size() > 0 && grid.connectivity.size() > 0) return grid;
    }
    copy_cells();
    grid.offsets = noted(held_->offsets);
    grid.connectivity = noted(held_->connectivity);
    return grid;
  }

  decltype(MeshBlock::grid) view_grid() {
    if (const std::optional<Grid> grid = grid_of(data_)) {
      noted(grid->shape);
      noted(std::array{grid->origin, grid->spacing});
      noted(grid->direction);
      for (const std::vector<double>& listed : grid->coordinates) noted(listed);
      return *grid;
    }
    auto* structured = vtkStructuredGrid::SafeDownCast(&data_);
    if (structured == nullptr) return view_cells();
    const int* extent = structured->GetExtent();
    CurvilinearGrid grid{.points = view_points()};
    for (std::size_t a = 0; a < 3; ++a)
      grid.shape[a] = static_cast<std::size_t>(extent[2 * a + 1] - extent[2 * a]) + 1;
    noted(grid.shape);
    return grid;
  }

  vtkDataSet& data_;
  std::vector<std::size_t>& fingerprint_;
  std::shared_ptr<Held> held_ = std::make_shared<Held>();
};

template <class Number>
std::vector<ArrayView> interleaved_components(const Number* first, int count) {
  std::vector<ArrayView> views;
  for (int c = 0; c < count; ++c)
    views.emplace_back(first + c, count * static_cast<std::ptrdiff_t>(sizeof(Number)));
  return views;
}

}  // namespace

std::optional<Grid> grid_of(vtkDataSet& data) {
  if (auto* image = vtkImageData::SafeDownCast(&data)) return uniform_grid_of(*image);
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&data)) return rectilinear_grid_of(*grid);
  return std::nullopt;
}

vtkSmartPointer<vtkDataArray> joined_numbers(std::span<vtkDataArray* const> arrays,
                                             bool must_copy) {
  vtkDataArray& first = *arrays[0];
  if (arrays.size() == 1 && !must_copy &&
      (values_of<float>(first) != nullptr || values_of<double>(first) != nullptr)) {
    return &first;
  }
  std::size_t tuples = 0;
  int type = VTK_FLOAT;
  for (vtkDataArray* array : arrays) {
    tuples += static_cast<std::size_t>(array->GetNumberOfTuples());
    if (array->GetDataType() != VTK_FLOAT && array->GetDataTypeSize() > 2) type = VTK_DOUBLE;
  }
  const auto all = make_array(type, nullptr, first.GetNumberOfComponents(), tuples);
  vtkIdType done = 0;
  for (vtkDataArray* array : arrays) {
    all->InsertTuples(done, array->GetNumberOfTuples(), 0, array);
    done += array->GetNumberOfTuples();
  }
  return vtkDataArray::SafeDownCast(all);
}

std::vector<ArrayView> components_of(vtkDataArray& numbers) {
  const int count = numbers.GetNumberOfComponents();
  if (const float* floats = values_of<float>(numbers)) return interleaved_components(floats, count);
  return interleaved_components(values_of<double>(numbers), count);
}

MeshViews view_blocks(const Blocks& blocks) {
  std::vector<HiddenCells> hidden = find_hidden_cells(blocks.leaves, *blocks.whole);
  MeshViews views;
  for (std::size_t i = 0; i < hidden.size(); ++i)
    views.blocks.push_back(
        BlockViewer(*blocks.leaves[i], views.fingerprint).view(std::move(hidden[i])));
  return views;
}

}  // namespace clabi::detail::filter
