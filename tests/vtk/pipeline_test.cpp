// The filter among others: updates, errors, progress and abort.

#include <vtkCallbackCommand.h>
#include <vtkDoubleArray.h>
#include <vtkExecutive.h>
#include <vtkLineSource.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkRibbonFilter.h>
#include <vtkRungeKutta4.h>
#include <vtkTubeFilter.h>

#include <algorithm>

#include "clabi/vtk.hpp"
#include "support/testing.hpp"
#include "vtk/pipelines.hpp"

namespace clabi::testing {
namespace {

using Listener = std::function<void(void* event_data)>;

/// `listener` must outlive the events.
void listen(vtkObject& object, unsigned long event, Listener& listener) {
  vtkNew<vtkCallbackCommand> command;
  command->SetClientData(&listener);
  command->SetCallback([](vtkObject*, unsigned long, void* client, void* data) {
    (*static_cast<Listener*>(client))(data);
  });
  object.AddObserver(event, command);
}

/// A filter on a helix, and the errors that it reports.
struct Pipeline {
  vtkSmartPointer<vtkImageData> image = make_image();
  vtkNew<StreamTracer> filter;
  std::string errors;
  Listener on_error = [this](void* text) { errors += static_cast<const char*>(text); };

  Pipeline() {
    set_vectors(*image, helix);
    connect(*filter, image, {{1, 0, 0}});
    listen(*filter, vtkCommand::ErrorEvent, on_error);
    listen(*filter->GetExecutive(), vtkCommand::ErrorEvent, on_error);
  }

  vtkPolyData& lines() const {
    filter->Update();
    return *filter->GetOutput();
  }

  Point end() const { return point_of(lines(), ids_of(lines(), 0).back()); }
};

TEST_CASE("tubes and ribbons follow a change of class") {
  const auto image = make_image();
  set_vectors(*image, swirl);
  const auto surfaces = [&](vtkStreamTracer* tracer) {
    vtkNew<vtkLineSource> rake;
    rake->SetPoint1(1, 0.1, -1.1);
    rake->SetPoint2(2.5, 0.4, 1.1);
    rake->SetResolution(5);
    tracer->SetInputData(image);
    tracer->SetSourceConnection(rake->GetOutputPort());
    tracer->SetIntegrator(vtkNew<vtkRungeKutta4>());
    tracer->SetIntegrationDirection(StreamTracer::BOTH);
    tracer->SetMaximumPropagation(3);
    std::vector<Point> points;
    for (const auto& next : std::vector<vtkSmartPointer<vtkPolyDataAlgorithm>>{
             vtkSmartPointer<vtkTubeFilter>::New(), vtkSmartPointer<vtkRibbonFilter>::New()}) {
      next->SetInputConnection(tracer->GetOutputPort());
      next->Update();
      CHECK(next->GetOutput()->GetNumberOfStrips() >= 12);
      for (vtkIdType i = 0; i < next->GetOutput()->GetNumberOfPoints(); ++i)
        points.push_back(point_of(*next->GetOutput(), i));
    }
    return points;
  };
  const auto ours = surfaces(vtkNew<StreamTracer>());
  const auto theirs = surfaces(vtkNew<vtkStreamTracer>());
  CHECK(std::ranges::equal(
      ours, theirs, [](const Point& a, const Point& b) { return distance_between(a, b) < 0.005; }));
}

TEST_CASE_FIXTURE(Pipeline, "the start position is the seed without a source") {
  filter->SetSourceData(nullptr);
  filter->SetStartPosition(0.5, 2, 1);
  filter->SetDevice(device());
  REQUIRE(lines().GetNumberOfLines() == 2);
  CHECK(point_of(lines(), ids_of(lines(), 1)[0]) == Point{0.5, 2, 1});
}

TEST_CASE_FIXTURE(Pipeline, "the field is read again when it is modified, and only then") {
  // The device holds its own floats of these, so a change that nobody announces cannot reach it.
  vtkNew<vtkDoubleArray> vectors;
  set_vectors(
      *image,
      [](const Point&) {
        return Point{0, 0, 1};
      },
      vectors);
  filter->SetMaximumPropagation(2);
  CHECK(distance_between(end(), {1, 0, 2}) < 1e-5);
  const auto turn_to = [&](std::size_t axis) {
    for (std::size_t i = 0; i < 3 * 17 * 17 * 17; ++i)
      vectors->GetPointer(0)[i] = i % 3 == axis ? 1 : 0;
  };
  turn_to(1);
  filter->SetSourceData(make_seeds({{0, 0, 0}}));
  filter->SetMaximumPropagation(3);
  CHECK(distance_between(end(), {0, 0, 3}) < 1e-5);
  vectors->Modified();
  CHECK(distance_between(end(), {0, 3, 0}) < 1e-5);
  turn_to(0);
  image->Modified();
  CHECK(distance_between(end(), {3, 0, 0}) < 1e-5);
  image->SetOrigin(image->GetOrigin()[0] - 2, image->GetOrigin()[1], image->GetOrigin()[2]);
  CHECK(distance_between(end(), {2, 0, 0}) < 1e-5);
}

TEST_CASE_FIXTURE(Pipeline, "an earlier output is not overwritten") {
  vtkNew<vtkPolyData> earlier;
  earlier->ShallowCopy(&lines());
  const Point before = point_of(*earlier, 3);
  filter->SetSourceData(make_seeds({{2, 0, 0}}));
  CHECK(point_of(lines(), 3) != before);
  CHECK(point_of(*earlier, 3) == before);
}

TEST_CASE_FIXTURE(Pipeline, "a composite of one grid is that grid, and field data passes") {
  const Point expected = end();
  vtkNew<vtkMultiBlockDataSet> blocks;
  blocks->SetBlock(2, image);
  vtkNew<vtkDoubleArray> time;
  time->SetName("TimeValue");
  blocks->GetFieldData()->AddArray(time);
  filter->SetInputData(blocks);
  CHECK(end() == expected);
  CHECK(lines().GetFieldData()->HasArray("TimeValue") == 1);
}

TEST_CASE_FIXTURE(Pipeline, "nothing to trace is no error") {
  REQUIRE(lines().GetNumberOfLines() == 2);
  SUBCASE("no seeds") { filter->SetSourceData(vtkNew<vtkPolyData>()); }
  SUBCASE("no seeds inside") { filter->SetSourceData(make_seeds({{9, 0, 0}, {NAN, 0, 0}})); }
  SUBCASE("no grid") { filter->SetInputData(vtkNew<vtkImageData>()); }
  SUBCASE("no length") { filter->SetMaximumPropagation(0); }
  CHECK(lines().GetNumberOfPoints() == 0);
  CHECK(errors.empty());
}

TEST_CASE("a mistake gives an error and no lines, and the filter works again after it") {
  const std::vector<std::pair<std::string, std::function<void(Pipeline&)>>> mistakes{
      {"cells with an area or a volume",
       [](Pipeline& p) {
         const auto cloud = make_seeds({{0, 0, 0}, {1, 0, 0}});
         set_vectors(*cloud, helix);
         p.filter->SetInputData(cloud);
       }},
      {"no vectors", [](Pipeline& p) { p.image->GetPointData()->RemoveArray("flow"); }},
      {"no vectors", [](Pipeline& p) { p.filter->SetInputArrayToProcess(0, 0, 0, 0, "wind"); }},
      {"'flow' has 1 components",
       [](Pipeline& p) { p.image->GetPointData()->GetVectors()->SetNumberOfComponents(1); }},
      {"shears", [](Pipeline& p) { p.image->SetDirectionMatrix(1, 1, 0, 0, 1, 0, 0, 0, 1); }},
      {"spacing is 0", [](Pipeline& p) { p.image->SetSpacing(1, 0, 1); }},
      {"InitialIntegrationStep is -1",
       [](Pipeline& p) { p.filter->SetInitialIntegrationStep(-1); }},
      {"MinimumIntegrationStep is 2",
       [](Pipeline& p) {
         p.filter->SetIntegratorTypeToRungeKutta45();
         p.filter->SetMinimumIntegrationStep(2);
       }},
      {"the integrator must be", [](Pipeline& p) { p.filter->SetIntegrator(nullptr); }},
      {"SurfaceStreamlines", [](Pipeline& p) { p.filter->SurfaceStreamlinesOn(); }}};
  Pipeline pipeline;
  for (const auto& mistake : mistakes) {
    const std::string message = mistake.first;
    REQUIRE(pipeline.lines().GetNumberOfLines() == 2);
    mistake.second(pipeline);
    pipeline.image->Modified();
    pipeline.errors.clear();
    CHECK(pipeline.lines().GetNumberOfPoints() == 0);
    CHECK_MESSAGE(pipeline.errors.find(message) != std::string::npos, message,
                  " is not in: ", pipeline.errors);

    pipeline.image = make_image();
    set_vectors(*pipeline.image, helix);
    connect(*pipeline.filter, pipeline.image, {{1, 0, 0}});
    pipeline.filter->SetInputArrayToProcess(0, 0, 0, 0, "flow");
    pipeline.filter->SetInitialIntegrationStep(0.5);
    pipeline.filter->SurfaceStreamlinesOff();
  }
}

TEST_CASE_FIXTURE(Pipeline, "a missing device is an error") {
  const ScopedVariable choice("CLABI_DEVICE", "no such device");
  CHECK(lines().GetNumberOfPoints() == 0);
  CHECK(errors.find("no such device") != std::string::npos);
}

TEST_CASE_FIXTURE(Pipeline, "progress rises, and an abort leaves no lines and no error") {
  std::vector<double> parts;
  bool aborts = false;
  Listener on_progress = [&](void* part) {
    parts.push_back(*static_cast<double*>(part));
    if (aborts && parts.back() > 0 && parts.back() < 1) filter->AbortExecuteOn();
  };
  listen(*filter, vtkCommand::ProgressEvent, on_progress);
  CHECK(lines().GetNumberOfLines() == 2);
  CHECK(std::ranges::is_sorted(parts));
  CHECK(std::ranges::any_of(parts, [](double part) { return part > 0 && part < 1; }));
  CHECK(parts.back() == 1);

  aborts = true;
  filter->Modified();
  CHECK(lines().GetNumberOfPoints() == 0);
  aborts = false;
  filter->AbortExecuteOff();
  filter->Modified();
  CHECK(lines().GetNumberOfLines() == 2);
  CHECK(errors.empty());
}

}  // namespace
}  // namespace clabi::testing
