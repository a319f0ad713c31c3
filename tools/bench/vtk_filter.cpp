// Times one pipeline with vtkStreamTracer and with the filter that stands in for it.

#include <fmt/format.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkVersion.h>

#include <algorithm>

#include "bench/fields.hpp"
#include "clabi/field/seeds.hpp"
#include "clabi/vtk.hpp"
#include "common/stopwatch.hpp"
#include "common/tool.hpp"

namespace clabi::tools {
namespace {

constexpr int side = 128;

void fill_image(vtkImageData& image, const VectorField& field) {
  image.SetDimensions(side, side, side);
  vtkNew<vtkFloatArray> vectors;
  vectors->SetName("velocity");
  vectors->SetNumberOfComponents(3);
  for (std::size_t i = 0; i < std::size_t{side} * side * side; ++i)
    vectors->InsertNextTuple(field.at(i % side, i / side % side, i / side / side).data());
  image.GetPointData()->SetVectors(vectors);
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

int compare_filters() {
  const VectorField field = abc_field(side);
  vtkNew<vtkImageData> image;
  fill_image(*image, field);
  vtkNew<vtkPoints> points;
  for (const Point& seed : random_seeds(field.grid(), 2000)) points->InsertNextPoint(seed.data());
  vtkNew<vtkPolyData> seeds;
  seeds->SetPoints(points);

  fmt::print("VTK {}\n", vtkVersion::GetVTKVersion());
  for (const int integrator : {vtkStreamTracer::RUNGE_KUTTA4, vtkStreamTracer::RUNGE_KUTTA45}) {
    for (const bool with_vorticity : {true, false}) {
      const auto measure = [&](vtkStreamTracer& filter) {
        filter.SetInputData(image);
        filter.SetSourceData(seeds);
        filter.SetIntegratorType(integrator);
        filter.SetIntegrationDirectionToBoth();
        filter.SetMaximumPropagation(side);
        filter.SetComputeVorticity(with_vorticity);
        const double seconds = seconds_to_update(filter);
        return fmt::format("{:.1f} ms for {} points", 1e3 * seconds,
                           filter.GetOutput()->GetNumberOfPoints());
      };
      fmt::print("{}, {} vorticity: VTK {}, clabi {}\n",
                 integrator == vtkStreamTracer::RUNGE_KUTTA4 ? "RK4" : "RK45",
                 with_vorticity ? "with" : "without", measure(*vtkNew<vtkStreamTracer>()),
                 measure(*vtkNew<StreamTracer>()));
    }
  }
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main() { return clabi::tools::run_tool("clabi-bench-vtk", clabi::tools::compare_filters); }
