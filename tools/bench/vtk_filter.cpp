// Times one pipeline with vtkStreamTracer and with the filter that stands in for it.
//
//     clabi-bench-vtk [image|curvilinear|hexahedra|tetrahedra]... [--alone]

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStructuredGrid.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersion.h>

#include <algorithm>
#include <string_view>

#include "bench/fields.hpp"
#include "bench/warped_mesh.hpp"
#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"
#include "clabi/vtk.hpp"
#include "common/stopwatch.hpp"
#include "common/tool.hpp"

namespace clabi::tools {
namespace {

constexpr int image_side = 128;
constexpr int mesh_side = 96;
constexpr std::array<std::string_view, 4> input_names{"image", "curvilinear", "hexahedra",
                                                      "tetrahedra"};

struct FilterInput {
  vtkSmartPointer<vtkDataSet> data;
  Grid seed_box;
  double length;
};

vtkSmartPointer<vtkFloatArray> triples_of(std::span<const float> numbers, const char* name) {
  auto array = vtkSmartPointer<vtkFloatArray>::New();
  array->SetName(name);
  array->SetNumberOfComponents(3);
  std::ranges::copy(numbers, array->WritePointer(0, std::ssize(numbers)));
  return array;
}

FilterInput abc_image() {
  const VectorField field = abc_field(image_side);
  std::vector<float> vectors;
  for (std::size_t i = 0; i < std::size_t{image_side} * image_side * image_side; ++i) {
    for (const double v :
         field.at(i % image_side, i / image_side % image_side, i / image_side / image_side))
      vectors.push_back(static_cast<float>(v));
  }
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(image_side, image_side, image_side);
  image->GetPointData()->SetVectors(triples_of(vectors, "velocity"));
  return {image, field.grid(), image_side};
}

FilterInput warped_input(MeshKind kind) {
  WarpedMesh mesh(kind, mesh_side);
  vtkSmartPointer<vtkPointSet> data;
  if (kind == MeshKind::curvilinear) {
    auto grid = vtkSmartPointer<vtkStructuredGrid>::New();
    grid->SetDimensions(mesh_side, mesh_side, mesh_side);
    data = grid;
  } else {
    const bool has_hexahedra = kind == MeshKind::hexahedra;
    vtkNew<vtkTypeInt32Array> nodes;
    std::ranges::copy(mesh.connectivity(), nodes->WritePointer(0, std::ssize(mesh.connectivity())));
    vtkNew<vtkCellArray> cells;
    cells->SetData(has_hexahedra ? 8 : 4, nodes);
    auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
    grid->SetCells(has_hexahedra ? VTK_HEXAHEDRON : VTK_TETRA, cells);
    data = grid;
  }
  vtkNew<vtkPoints> points;
  points->SetData(triples_of(mesh.points(), "points"));
  data->SetPoints(points);
  data->GetPointData()->SetVectors(triples_of(mesh.vectors(), "velocity"));
  return {data, mesh.seed_box(), mesh_side};
}

FilterInput input_named(std::string_view name) {
  if (name == "image") return abc_image();
  if (name == "curvilinear") return warped_input(MeshKind::curvilinear);
  if (name == "hexahedra") return warped_input(MeshKind::hexahedra);
  if (name == "tetrahedra") return warped_input(MeshKind::tetrahedra);
  throw InputError(fmt::format(
      "there is no input '{}'; choose from {}, and add --alone to leave VTK's filter out", name,
      fmt::join(input_names, ", ")));
}

/// The median of three updates, after a first.
double seconds_to_update(vtkStreamTracer& filter) {
  filter.Update();
  std::array<double, 3> times{};
  for (double& time : times) {
    filter.Modified();
    Stopwatch watch;
    filter.Update();
    time = watch.lap();
  }
  std::ranges::sort(times);
  return times[1];
}

void compare_filters(std::string_view name, bool is_alone) {
  const FilterInput input = input_named(name);
  vtkNew<vtkPoints> points;
  for (const Point& seed : random_seeds(input.seed_box, 2000)) points->InsertNextPoint(seed.data());
  vtkNew<vtkPolyData> seeds;
  seeds->SetPoints(points);

  vtkNew<StreamTracer> ours;
  vtkNew<vtkStreamTracer> theirs;
  for (const int integrator : {vtkStreamTracer::RUNGE_KUTTA4, vtkStreamTracer::RUNGE_KUTTA45}) {
    for (const bool with_vorticity : {true, false}) {
      fmt::print("{}, {}, {} vorticity:", name,
                 integrator == vtkStreamTracer::RUNGE_KUTTA4 ? "RK4" : "RK45",
                 with_vorticity ? "with" : "without");
      const auto measure = [&](vtkStreamTracer& filter, const char* owner) {
        filter.SetInputData(input.data);
        filter.SetSourceData(seeds);
        filter.SetIntegratorType(integrator);
        filter.SetIntegrationDirectionToBoth();
        filter.SetMaximumPropagation(input.length);
        filter.SetComputeVorticity(with_vorticity);
        const double seconds = seconds_to_update(filter);
        fmt::print(" {} {:.1f} ms for {} points;", owner, 1e3 * seconds,
                   filter.GetOutput()->GetNumberOfPoints());
        return seconds;
      };
      const double seconds = measure(*ours, "clabi");
      if (!is_alone) fmt::print(" {:.1f} times as fast", measure(*theirs, "VTK") / seconds);
      fmt::print("\n");
    }
  }
}

int compare_on(std::vector<std::string_view> names) {
  const bool is_alone = std::erase(names, "--alone") > 0;
  if (names.empty()) names.assign(input_names.begin(), input_names.end());
  fmt::print("VTK {}\n", vtkVersion::GetVTKVersion());
  for (const std::string_view name : names) compare_filters(name, is_alone);
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  return clabi::tools::run_tool("clabi-bench-vtk", [&] {
    return clabi::tools::compare_on({argv + 1, argv + argc});
  });
}
