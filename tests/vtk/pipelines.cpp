#include "vtk/pipelines.hpp"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include <cmath>

#include "clabi/field/seeds.hpp"
#include "clabi/vtk.hpp"

namespace clabi::testing {

Point swirl(const Point& p) {
  const auto [x, y, z] = p;
  return {-y + 0.3 * std::sin(0.5 * z), x + 0.1 * z + 0.02 * x * y, 1 + 0.4 * std::cos(0.4 * x)};
}

vtkSmartPointer<vtkImageData> make_image(const std::array<int, 3>& points) {
  const std::array<int, 3> first{-3, 5, 100};
  std::array<int, 6> extent{};
  Point origin{};
  Point spacing{};
  for (std::size_t a = 0; a < 3; ++a) {
    extent[2 * a] = first[a];
    extent[2 * a + 1] = first[a] + points[a] - 1;
    spacing[a] = points[a] > 1 ? 8.0 / (points[a] - 1) : 3;
    origin[a] = (points[a] > 1 ? -4 : 0) - first[a] * spacing[a];
  }
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetExtent(extent.data());
  image->SetOrigin(origin.data());
  image->SetSpacing(spacing.data());
  return image;
}

vtkSmartPointer<vtkRectilinearGrid> make_rectilinear() {
  const auto axis = [](int points) {
    auto coordinates = vtkSmartPointer<vtkDoubleArray>::New();
    for (int i = 0; i < points; ++i) {
      const double t = 2.0 * i / (points - 1) - 1;
      coordinates->InsertNextValue(2 * t + 2 * t * t * t);
    }
    return coordinates;
  };
  auto grid = vtkSmartPointer<vtkRectilinearGrid>::New();
  grid->SetExtent(2, 26, 0, 20, -5, 27);
  grid->SetXCoordinates(axis(25));
  grid->SetYCoordinates(axis(21));
  grid->SetZCoordinates(axis(33));
  return grid;
}

vtkDataArray& set_vectors(vtkDataSet& data, const Velocity& velocity, vtkDataArray* array) {
  vtkNew<vtkFloatArray> floats;
  if (array == nullptr) array = floats;
  array->SetName("flow");
  array->SetNumberOfComponents(3);
  array->SetNumberOfTuples(data.GetNumberOfPoints());
  for (vtkIdType i = 0; i < data.GetNumberOfPoints(); ++i)
    array->SetTuple(i, velocity(point_of(data, i)).data());
  data.GetPointData()->SetVectors(array);
  return *array;
}

vtkSmartPointer<vtkPolyData> make_seeds(const std::vector<Point>& points) {
  vtkNew<vtkPoints> listed;
  listed->SetDataTypeToDouble();
  for (const Point& point : points) listed->InsertNextPoint(point.data());
  auto seeds = vtkSmartPointer<vtkPolyData>::New();
  seeds->SetPoints(listed);
  return seeds;
}

std::vector<Point> mixed_seeds() {
  std::vector<Point> seeds{{9, 0, 0}, {1.1, 0.3, 3.999}, {1.1, 0.3, -3.99}};
  const Grid inner{.shape = {2, 2, 2}, .origin = {-3, -3, -3}, .spacing = {6, 6, 6}};
  for (const Point& seed : random_seeds(inner, 20)) seeds.push_back(seed);
  return seeds;
}

void connect(vtkStreamTracer& filter, vtkDataObject* data, const std::vector<Point>& seeds) {
  filter.SetInputData(data);
  filter.SetSourceData(make_seeds(seeds));
  filter.SetIntegratorTypeToRungeKutta4();
  filter.SetIntegrationDirectionToBoth();
  filter.SetMaximumPropagation(6);
}

Outputs trace_both(vtkDataObject* data, const std::vector<Point>& seeds, const Setup& setup) {
  const auto output_of = [&](vtkStreamTracer* filter) {
    connect(*filter, data, seeds);
    if (setup) setup(*filter);
    filter->Update();
    return vtkSmartPointer<vtkPolyData>(filter->GetOutput());
  };
  return {output_of(vtkNew<StreamTracer>()), output_of(vtkNew<vtkStreamTracer>())};
}

std::vector<vtkIdType> ids_of(vtkPolyData& lines, vtkIdType line) {
  vtkNew<vtkIdList> ids;
  lines.GetCellPoints(line, ids);
  return {ids->begin(), ids->end()};
}

Point point_of(vtkDataSet& data, vtkIdType id) {
  Point point{};
  data.GetPoint(id, point.data());
  return point;
}

double distance_between(const Point& a, const Point& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

int reason_of(vtkPolyData& lines, vtkIdType line) {
  return static_cast<int>(lines.GetCellData()->GetArray("ReasonForTermination")->GetTuple1(line));
}

std::string layout_of(vtkDataSetAttributes& arrays) {
  std::string layout;
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkAbstractArray& array = *arrays.GetAbstractArray(i);
    layout += std::string(array.GetName() != nullptr ? array.GetName() : "") + ": " +
              std::to_string(array.GetNumberOfComponents()) + " " + array.GetDataTypeAsString() +
              ", role " + std::to_string(arrays.IsArrayAnAttribute(i)) + "\n";
  }
  return layout;
}

}  // namespace clabi::testing
