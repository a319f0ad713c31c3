#include "vtk/input.hpp"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnsignedCharArray.h>

#include <limits>
#include <string>

#include "clabi/error.hpp"
#include "vtk/arrays.hpp"

namespace clabi::detail::filter {
namespace {

std::array<vtkDataArray*, 3> coordinates_of(vtkRectilinearGrid& data) {
  return {data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()};
}

Grid grid_of(vtkImageData& image) {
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

Grid grid_of(vtkRectilinearGrid& data) {
  Grid grid;
  const int* extent = data.GetExtent();
  for (std::size_t a = 0; a < 3; ++a) {
    grid.shape[a] = static_cast<std::size_t>(extent[2 * a + 1] - extent[2 * a]) + 1;
    vtkDataArray* listed = coordinates_of(data)[a];
    if (listed == nullptr || listed->GetNumberOfTuples() == 0)
      throw InputError(std::string("the grid has no coordinates along ") + "xyz"[a]);
    for (vtkIdType i = 0; i < listed->GetNumberOfTuples(); ++i)
      grid.coordinates[a].push_back(listed->GetComponent(i, 0));
  }
  return grid;
}

Grid grid_of(vtkDataSet& data) {
  if (auto* image = vtkImageData::SafeDownCast(&data)) return grid_of(*image);
  return grid_of(*vtkRectilinearGrid::SafeDownCast(&data));
}

vtkMTimeType last_change(vtkDataSet& data) {
  vtkMTimeType time = data.GetMTime();
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&data)) {
    for (vtkDataArray* listed : coordinates_of(*grid))
      time = std::max(time, listed != nullptr ? listed->GetMTime() : 0);
  }
  return time;
}

/// Gives null if no flag has this bit.
const unsigned char* flags_with(vtkUnsignedCharArray* flags, vtkIdType count, unsigned bit) {
  if (flags == nullptr) return nullptr;
  require_tuples(*flags, count);
  const unsigned char* first = flags->GetPointer(0);
  return std::any_of(first, first + count, [&](unsigned flag) { return (flag & bit) != 0; })
             ? first
             : nullptr;
}

/// Says of each cell whether it is hidden. The result is empty if none is.
std::vector<bool> hidden_cells(vtkDataSet& data, const Cells& cells) {
  constexpr unsigned point_bit = vtkDataSetAttributes::HIDDENPOINT;
  constexpr unsigned cell_bit = vtkDataSetAttributes::HIDDENCELL;
  const auto* of_points =
      flags_with(data.GetPointGhostArray(), data.GetNumberOfPoints(), point_bit);
  const auto* of_cells = flags_with(data.GetCellGhostArray(), data.GetNumberOfCells(), cell_bit);
  std::vector<bool> hidden;
  if (of_points == nullptr && of_cells == nullptr) return hidden;
  const auto is_hidden_point = [&](std::size_t id) { return (of_points[id] & point_bit) != 0; };
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    hidden.push_back(
        (of_cells != nullptr && (of_cells[cell] & cell_bit) != 0) ||
        (of_points != nullptr && std::ranges::any_of(cells.points_of(cell), is_hidden_point)));
  }
  return hidden;
}

/// Vectors that no visible cell uses often hold fill values, which must not pass for speeds.
void blank_unused(vtkDataArray& vectors, Centering centering, const Cells& cells,
                  const std::vector<bool>& hidden) {
  std::vector<bool> is_unused = hidden;
  if (centering == Centering::points) {
    is_unused.assign(static_cast<std::size_t>(vectors.GetNumberOfTuples()), true);
    for (std::size_t cell = 0; cell < cells.count(); ++cell) {
      if (hidden[cell]) continue;
      for (const std::size_t point : cells.points_of(cell)) is_unused[point] = false;
    }
  }
  for (std::size_t i = 0; i < is_unused.size(); ++i) {
    if (is_unused[i]) vectors.SetTuple3(static_cast<vtkIdType>(i), NAN, NAN, NAN);
  }
}

vtkSmartPointer<vtkDataArray> interleaved_copy(vtkDataArray& vectors) {
  const bool fits_float = vectors.GetDataType() == VTK_FLOAT || vectors.GetDataTypeSize() <= 2;
  auto copy =
      vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(fits_float ? VTK_FLOAT : VTK_DOUBLE));
  copy->DeepCopy(&vectors);
  return copy;
}

vtkSmartPointer<vtkDataArray> numbers_of(vtkDataSet& data, vtkDataArray& vectors,
                                         Centering centering) {
  if (vectors.GetNumberOfComponents() != 3) {
    throw InputError(describe(vectors) + " has " + std::to_string(vectors.GetNumberOfComponents()) +
                     " components; vectors need 3");
  }
  require_tuples(
      vectors, centering == Centering::cells ? data.GetNumberOfCells() : data.GetNumberOfPoints());
  if (values_of<float>(vectors) != nullptr || values_of<double>(vectors) != nullptr)
    return &vectors;
  return interleaved_copy(vectors);
}

VectorField view_of(const Grid& grid, const vtkSmartPointer<vtkDataArray>& numbers,
                    Centering centering) {
  const auto count = static_cast<std::size_t>(numbers->GetNumberOfValues());
  auto owner = std::make_shared<vtkSmartPointer<vtkDataArray>>(numbers);
  if (const float* floats = values_of<float>(*numbers))
    return VectorField::view(grid, std::span(floats, count), centering, owner);
  const double* doubles = values_of<double>(*numbers);
  return VectorField::view(grid, std::span(doubles, count), centering, owner);
}

bool floats_resolve(const Box& box, double width) {
  double farthest = 0;
  for (std::size_t a = 0; a < 3; ++a) farthest = std::max({farthest, -box.min[a], box.max[a]});
  using Limits = std::numeric_limits<float>;
  return farthest < Limits::max() && farthest * Limits::epsilon() + Limits::min() <= 0.01 * width;
}

}  // namespace

vtkDataSet* data_set_in(vtkDataObject* object) {
  if (object == nullptr) return nullptr;
  std::vector<vtkDataSet*> sets = vtkCompositeDataSet::GetDataSets(object);
  if (!sets.empty() || vtkCompositeDataSet::SafeDownCast(object) != nullptr) {
    std::erase_if(sets, [](vtkDataSet* set) { return set->GetNumberOfPoints() == 0; });
    if (sets.empty()) return nullptr;
    if (sets.size() == 1) object = sets[0];
  }
  if (object->IsA("vtkImageData") || object->IsA("vtkRectilinearGrid")) return sets[0];
  throw InputError(std::string("the input is a ") + object->GetClassName() +
                   ", but it must be one vtkImageData or vtkRectilinearGrid; pass it through "
                   "vtkResampleToImage, or use vtkStreamTracer");
}

Input::Input(vtkDataSet& data, vtkDataArray& vectors, Centering centering)
    : data_(&data),
      vectors_(&vectors),
      modified_(last_change(data)),
      numbers_(numbers_of(data, vectors, centering)),
      field_(view_of(grid_of(data), numbers_, centering)),
      cells_(field_.grid()),
      hidden_(hidden_cells(data, cells_)),
      fits_floats_(floats_resolve(cells_.bounds(), cells_.narrowest())),
      is_on_cells_(centering == Centering::cells) {
  if (has_hidden_cells()) {
    if (numbers_ == &vectors) numbers_ = interleaved_copy(vectors);
    blank_unused(*numbers_, centering, cells_, hidden_);
    field_ = view_of(field_.grid(), numbers_, centering);
  }
  floats_ = values_of<float>(*numbers_);
  doubles_ = values_of<double>(*numbers_);
}

bool Input::is_current(vtkDataSet& data, vtkDataArray& vectors, Centering centering) const {
  return &data == data_ && &vectors == vectors_ && centering == field_.centering() &&
         last_change(data) == modified_;
}

Flow Input::flow_at(const Spot& spot) const {
  const auto flow_in = [&](const auto* vectors) {
    return is_on_cells_ ? Flow{load(vectors + 3 * cells_.id_of(spot))}
                        : cells_.flow_at(spot, vectors);
  };
  return floats_ != nullptr ? flow_in(floats_) : flow_in(doubles_);
}

}  // namespace clabi::detail::filter
