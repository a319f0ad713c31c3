// The filter's lines and arrays, against vtkStreamTracer's and against mathematics.

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkShortArray.h>
#include <vtkStringArray.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>

#include "clabi/vtk.hpp"
#include "support/testing.hpp"
#include "vtk/pipelines.hpp"

namespace clabi::testing {
namespace {

/// The same lines in the same order. Where one leaves the grid, ours goes on to the edge.
void check_same_lines(const Outputs& outputs, double tolerance) {
  vtkPolyData& ours = *outputs.ours;
  vtkPolyData& theirs = *outputs.theirs;
  REQUIRE(theirs.GetNumberOfLines() > 0);
  REQUIRE(ours.GetNumberOfLines() == theirs.GetNumberOfLines());
  CHECK(layout_of(*ours.GetCellData()) == layout_of(*theirs.GetCellData()));
  double worst = 0;
  for (vtkIdType line = 0; line < ours.GetNumberOfLines(); ++line) {
    CAPTURE(line);
    CHECK(reason_of(ours, line) == reason_of(theirs, line));
    CHECK(ours.GetCellData()->GetArray("SeedIds")->GetTuple1(line) ==
          theirs.GetCellData()->GetArray("SeedIds")->GetTuple1(line));
    const auto mine = ids_of(ours, line);
    const auto other = ids_of(theirs, line);
    const bool leaves = reason_of(ours, line) == vtkStreamTracer::OUT_OF_DOMAIN;
    // VTK takes a point that is just outside for one inside.
    const auto is_outside = [](double coordinate) { return std::abs(coordinate) > 4; };
    const bool has_left = std::ranges::any_of(point_of(theirs, other.back()), is_outside);
    REQUIRE(mine.size() == other.size() + (leaves && !has_left ? 1 : 0));
    for (std::size_t i = 0; i < other.size() - (has_left ? 1 : 0); ++i)
      worst =
          std::max(worst, distance_between(point_of(ours, mine[i]), point_of(theirs, other[i])));
  }
  CHECK(worst < tolerance);
}

/// Over the points that both have.
double worst_difference(const Outputs& outputs, const char* name) {
  vtkDataArray& ours = *outputs.ours->GetPointData()->GetArray(name);
  vtkDataArray& theirs = *outputs.theirs->GetPointData()->GetArray(name);
  double worst = 0;
  for (vtkIdType line = 0; line < outputs.ours->GetNumberOfLines(); ++line) {
    const auto mine = ids_of(*outputs.ours, line);
    const auto other = ids_of(*outputs.theirs, line);
    for (std::size_t i = 0; i < other.size(); ++i) {
      for (int c = 0; c < ours.GetNumberOfComponents(); ++c) {
        const double gap =
            std::abs(ours.GetComponent(mine[i], c) - theirs.GetComponent(other[i], c));
        worst = std::isnan(gap) ? INFINITY : std::max(worst, gap);
      }
    }
  }
  return worst;
}

/// Each point is where the helix through its seed is at its time, and has the helix's values.
void check_helices(vtkPolyData& lines, double tolerance, const Point& centre = {}) {
  REQUIRE(lines.GetNumberOfLines() > 0);
  vtkPointData& arrays = *lines.GetPointData();
  double worst = 0;
  for (vtkIdType line = 0; line < lines.GetNumberOfLines(); ++line) {
    const auto ids = ids_of(lines, line);
    const Point seed = point_of(lines, ids[0]);
    const double x = seed[0] - centre[0];
    const double y = seed[1] - centre[1];
    const double spin = 1 / std::hypot(x, y, 0.5);
    for (const vtkIdType id : ids) {
      const double t = arrays.GetArray("IntegrationTime")->GetTuple1(id);
      const Point exact{centre[0] + x * std::cos(t) - y * std::sin(t),
                        centre[1] + x * std::sin(t) + y * std::cos(t), seed[2] + 0.5 * t};
      Point vorticity{};
      arrays.GetArray("Vorticity")->GetTuple(id, vorticity.data());
      const double error = distance_between(point_of(lines, id), exact) +
                           distance_between(vorticity, {0, 0, 2}) +
                           std::abs(arrays.GetArray("AngularVelocity")->GetTuple1(id) - spin) +
                           std::abs(arrays.GetArray("Rotation")->GetTuple1(id) - spin * t);
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
  }
  CHECK(worst < tolerance);
}

std::pair<double, double> step_range(vtkPolyData& lines) {
  std::pair<double, double> range{INFINITY, 0};
  for (vtkIdType line = 0; line < lines.GetNumberOfLines(); ++line) {
    const auto ids = ids_of(lines, line);
    for (std::size_t i = 1; i + 1 < ids.size(); ++i) {
      const double step = distance_between(point_of(lines, ids[i - 1]), point_of(lines, ids[i]));
      range = {std::min(range.first, step), std::max(range.second, step)};
    }
  }
  return range;
}

Setup in_lengths(double step) {
  return [=](vtkStreamTracer& filter) {
    filter.SetIntegrationStepUnit(vtkStreamTracer::LENGTH_UNIT);
    filter.SetInitialIntegrationStep(step);
  };
}

const std::vector<Point> helix_seeds{{1, 0.3, -1}, {-2, 1, 0.2}, {0.4, -3, 3}};

TEST_CASE("among cubes, each integrator, direction, unit and limit gives VTK's points") {
  const auto image = make_image();
  set_vectors(*image, swirl);
  const std::vector<Setup> setups{
      {},
      [](vtkStreamTracer& filter) { filter.SetIntegratorTypeToRungeKutta2(); },
      [](vtkStreamTracer& filter) { filter.SetIntegrationDirectionToForward(); },
      [](vtkStreamTracer& filter) { filter.SetIntegrationDirectionToBackward(); },
      [](vtkStreamTracer& filter) { filter.SetMaximumNumberOfSteps(3); },
      [](vtkStreamTracer& filter) { filter.SetMaximumNumberOfSteps(0); },
      [](vtkStreamTracer& filter) { filter.SetMaximumPropagation(VTK_DOUBLE_MAX); },
      in_lengths(0.13)};
  for (std::size_t i = 0; i < setups.size(); ++i) {
    CAPTURE(i);
    check_same_lines(trace_both(image, mixed_seeds(), setups[i]), i == 1 ? 0.01 : 1e-3);
  }
}

TEST_CASE("arrays have VTK's order, types, roles and values") {
  const auto image = make_image();
  set_vectors(*image, swirl);
  vtkNew<vtkDoubleArray> pressure;
  vtkNew<vtkShortArray> level;
  vtkNew<vtkSOADataArrayTemplate<float>> pair;
  vtkNew<vtkStringArray> side;
  vtkNew<vtkIdTypeArray> numbers;
  pair->SetNumberOfComponents(2);
  pair->SetComponentName(1, "height");
  for (vtkIdType i = 0; i < image->GetNumberOfPoints(); ++i) {
    const auto [x, y, z] = point_of(*image, i);
    pressure->InsertNextValue(1e9 + x * y);
    level->InsertNextValue(static_cast<short>(20 * z));
    pair->InsertNextTuple2(y, z);
    side->InsertNextValue(x < 0 ? "left" : "right");
    numbers->InsertNextValue(i);
  }
  for (const auto& [array, name] : std::vector<std::pair<vtkAbstractArray*, const char*>>{
           {pressure, "pressure"}, {level, "level"}, {pair, "pair"}, {numbers, "ids"}}) {
    array->SetName(name);
    image->GetPointData()->AddArray(array);
  }
  image->GetPointData()->SetActiveScalars("pressure");
  image->GetPointData()->SetActiveGlobalIds("ids");

  const Outputs outputs = trace_both(image, mixed_seeds(), [](vtkStreamTracer& filter) {
    filter.SetInitialIntegrationStep(0.05);
    filter.SetRotationScale(0.7);
  });
  check_same_lines(outputs, 1e-4);
  vtkPointData& arrays = *outputs.ours->GetPointData();
  CHECK(layout_of(arrays) == layout_of(*outputs.theirs->GetPointData()));
  CHECK(outputs.ours->GetPoints()->GetDataType() == outputs.theirs->GetPoints()->GetDataType());
  CHECK(std::string(arrays.GetArray("pair")->GetComponentName(1)) == "height");
  // VTK's time is of first order, and its normals lean a little along the line.
  for (const auto& [name, tolerance] :
       std::vector<std::pair<const char*, double>>{{"flow", 1e-4},
                                                   {"pressure", 1e-3},
                                                   {"level", 1.5},
                                                   {"pair", 1e-4},
                                                   {"Vorticity", 1e-3},
                                                   {"AngularVelocity", 1e-3},
                                                   {"IntegrationTime", 0.02},
                                                   {"Rotation", 0.02},
                                                   {"Normals", 0.06}}) {
    const std::string array = name;
    CAPTURE(array);
    CHECK(worst_difference(outputs, name) < tolerance);
  }
  const Outputs plain = trace_both(
      image, mixed_seeds(), [](vtkStreamTracer& filter) { filter.SetComputeVorticity(false); });
  CHECK(layout_of(*plain.ours->GetPointData()) == layout_of(*plain.theirs->GetPointData()));

  // VTK 9.7's own filter crashes on strings.
  side->SetName("side");
  image->GetPointData()->AddArray(side);
  vtkNew<StreamTracer> filter;
  connect(*filter, image, mixed_seeds());
  filter->Update();
  vtkPolyData& lines = *filter->GetOutput();
  auto* sides = vtkStringArray::SafeDownCast(lines.GetPointData()->GetAbstractArray("side"));
  REQUIRE(sides != nullptr);
  int wrong = 0;
  for (vtkIdType i = 0; i < lines.GetNumberOfPoints(); ++i)
    wrong += (sides->GetValue(i) == "left") == (point_of(lines, i)[0] < -0.25) ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("steps have VTK's lengths where cells are not cubes") {
  for (const vtkSmartPointer<vtkDataSet>& data :
       std::vector<vtkSmartPointer<vtkDataSet>>{make_image({17, 13, 65}), make_rectilinear()}) {
    CAPTURE(std::string(data->GetClassName()));
    set_vectors(*data, helix);
    check_same_lines(trace_both(data, helix_seeds), 0.01);
    check_helices(*trace_both(data, helix_seeds).ours, 0.01);
    set_vectors(*data, swirl);
    check_same_lines(trace_both(data, mixed_seeds(), in_lengths(0.13)), 0.01);
    check_same_lines(trace_both(data, mixed_seeds(),
                                [](vtkStreamTracer& filter) { filter.SetMaximumNumberOfSteps(4); }),
                     0.02);
  }
}

TEST_CASE("a step may cross thousands of thin cells") {
  const auto image = make_image({3, 3, 4001});
  set_vectors(*image, [](const Point&) { return Point{0.1, 0, 1}; });
  const Outputs outputs = trace_both(image, {{0, 0, -3.9}}, [](vtkStreamTracer& filter) {
    in_lengths(2)(filter);
    filter.SetMaximumNumberOfSteps(1);
  });
  check_same_lines(outputs, 1e-3);
}

TEST_CASE("adaptive steps keep to their limits and to the curve") {
  const auto image = make_image();
  set_vectors(*image, helix);
  const Outputs outputs = trace_both(image, helix_seeds, [](vtkStreamTracer& filter) {
    in_lengths(0.2)(filter);
    filter.SetIntegratorTypeToRungeKutta45();
    filter.SetMinimumIntegrationStep(0.1);
    filter.SetMaximumIntegrationStep(0.3);
  });
  CHECK(outputs.ours->GetNumberOfLines() == outputs.theirs->GetNumberOfLines());
  check_helices(*outputs.ours, 1e-3);
  const auto [least, most] = step_range(*outputs.ours);
  CHECK(least > 0.099);
  CHECK(least < 0.2);
  CHECK(most == doctest::Approx(0.3).epsilon(0.002));
}

TEST_CASE("adaptive steps of more than a cell have their points on the curve too") {
  const auto image = make_image();
  set_vectors(*image, helix);
  // The limits are so close that most points fall between the traced ones.
  const Outputs outputs = trace_both(image, helix_seeds, [](vtkStreamTracer& filter) {
    in_lengths(0.6)(filter);
    filter.SetIntegratorTypeToRungeKutta45();
    filter.SetMinimumIntegrationStep(0.59);
    filter.SetMaximumIntegrationStep(0.6);
  });
  check_helices(*outputs.ours, 1e-3);
  CHECK(step_range(*outputs.ours).second == doctest::Approx(0.6).epsilon(0.01));
}

TEST_CASE("an image may be turned, mirrored and far away") {
  const auto image = make_image();
  const double c = std::cos(0.7);
  const double s = std::sin(0.7);
  image->SetDirectionMatrix(c, -s * c, -s * s, s, c * c, c * s, 0, s, -c);
  image->SetExtent(-12, 12, -12, 12, -12, 12);
  for (const Point& centre : {Point{1, 2, 3}, Point{5e6, -3e6, 0}}) {
    image->SetOrigin(centre.data());
    const auto moved = [&](const Point& p, double sign) {
      return Point{p[0] + sign * centre[0], p[1] + sign * centre[1], p[2] + sign * centre[2]};
    };
    set_vectors(*image, [&](const Point& p) { return helix(moved(p, -1)); });
    const auto lines = trace_both(image, {moved(helix_seeds[0], 1), moved(helix_seeds[1], 1)}).ours;
    check_helices(*lines, 5e-3, centre);
    CHECK(lines->GetPoints()->GetDataType() == (centre[0] > 1 ? VTK_DOUBLE : VTK_FLOAT));
  }
}

TEST_CASE("a plane gives VTK's lines, and none for a seed off it") {
  const auto image = make_image({17, 1, 17});
  set_vectors(*image, [](const Point& p) { return Point{-p[2], 0, p[0] + 0.1 * p[2]}; });
  const Outputs outputs = trace_both(image, {{1.1, 0, 0.2}, {1, 0.5, 0}, {3.3, 0, 3.1}});
  check_same_lines(outputs, 1e-3);
  CHECK(outputs.ours->GetNumberOfLines() == 4);
  CHECK(worst_difference(outputs, "Vorticity") < 1e-5);
}

TEST_CASE("vectors may be of any type and layout") {
  const auto image = make_image();
  const auto whole = [](const Point& p) { return Point{-2 * p[1], 2 * p[0], 1}; };
  for (vtkDataArray* array : std::initializer_list<vtkDataArray*>{
           vtkDoubleArray::New(), vtkShortArray::New(), vtkSOADataArrayTemplate<float>::New(),
           vtkSOADataArrayTemplate<double>::New()}) {
    CAPTURE(std::string(array->GetClassName()));
    set_vectors(*image, whole, vtk::TakeSmartPointer(array));
    const Outputs outputs = trace_both(image, helix_seeds);
    check_same_lines(outputs, 1e-3);
    CHECK(layout_of(*outputs.ours->GetPointData()) == layout_of(*outputs.theirs->GetPointData()));
    CHECK(worst_difference(outputs, "flow") < 1e-3);
  }
}

TEST_CASE("cell vectors are chosen by name, and reported as VTK does") {
  const auto image = make_image();
  set_vectors(*image, helix);
  vtkNew<vtkDoubleArray> shear;
  shear->SetName("shear");
  shear->SetNumberOfComponents(3);
  for (int cell = 0; cell < 16 * 16 * 16; ++cell) shear->InsertNextTuple3(1 + cell / 16 % 16, 0, 0);
  image->GetCellData()->AddArray(shear);
  const Outputs outputs =
      trace_both(image, {{0.1, 0.25, 0.1}, {1.1, -1.75, 2.1}}, [](vtkStreamTracer& filter) {
        filter.SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "shear");
      });
  check_same_lines(outputs, 1e-4);
  CHECK(layout_of(*outputs.ours->GetPointData()) == layout_of(*outputs.theirs->GetPointData()));
  for (const char* name : {"shear", "flow", "IntegrationTime", "Vorticity", "Normals"}) {
    CAPTURE(std::string(name));
    CHECK(worst_difference(outputs, name) < 1e-4);
  }
}

TEST_CASE("a line ends on the face of a hidden or invalid cell, and passes a duplicate one") {
  const auto image = make_image();
  const auto end_of_line = [&](int reason) {
    const auto lines =
        trace_both(image, {{-3, 0.1, 0.1}, {1.2, 0.1, 0.1}}, [](vtkStreamTracer& filter) {
          filter.SetIntegrationDirectionToForward();
        }).ours;
    REQUIRE(lines->GetNumberOfLines() == (reason == vtkStreamTracer::OUT_OF_LENGTH ? 2 : 1));
    CHECK(reason_of(*lines, 0) == reason);
    const vtkIdType last = ids_of(*lines, 0).back();
    CHECK(lines->GetPointData()->GetArray("flow")->GetComponent(last, 0) == doctest::Approx(1e-3));
    CHECK(lines->GetPointGhostArray() == nullptr);
    return doctest::Approx(point_of(*lines, last)[0]).epsilon(1e-3);
  };
  const auto set_layer = [&](float value) {
    set_vectors(*image, [=](const Point& p) { return Point{p[0] == 1.5 ? value : 1e-3, 0, 0}; });
  };
  const auto flag_layer = [](vtkUnsignedCharArray& flags, vtkIdType period, vtkIdType layer,
                             unsigned char flag) {
    for (vtkIdType i = layer; i < flags.GetNumberOfTuples(); i += period) flags.SetValue(i, flag);
    flags.Modified();
  };
  set_layer(NAN);
  CHECK(end_of_line(vtkStreamTracer::UNEXPECTED_VALUE) == 1);

  set_layer(1e-3F);
  vtkUnsignedCharArray& cells = *image->AllocateCellGhostArray();
  flag_layer(cells, 16, 10, vtkDataSetAttributes::HIDDENCELL);
  CHECK(end_of_line(vtkStreamTracer::OUT_OF_DOMAIN) == 1);
  flag_layer(cells, 16, 10, vtkDataSetAttributes::DUPLICATECELL);
  CHECK(end_of_line(vtkStreamTracer::OUT_OF_LENGTH) == 3);

  set_layer(1e36F);
  flag_layer(*image->AllocatePointGhostArray(), 17, 11, vtkDataSetAttributes::HIDDENPOINT);
  CHECK(end_of_line(vtkStreamTracer::OUT_OF_DOMAIN) == 1);
}

TEST_CASE("slow flow ends a line, and a seed at rest keeps its point") {
  const auto image = make_image();
  set_vectors(*image, [](const Point& p) { return Point{-p[0], 0, 0}; });
  const Outputs outputs = trace_both(image, {{3, 0, 0}, {0, 1, 1}}, [](vtkStreamTracer& filter) {
    filter.SetIntegrationDirectionToForward();
    filter.SetTerminalSpeed(1);
  });
  check_same_lines(outputs, 1e-4);
  CHECK(reason_of(*outputs.ours, 0) == vtkStreamTracer::STAGNATION);
  CHECK(outputs.ours->GetNumberOfPoints() == outputs.theirs->GetNumberOfPoints());
}

TEST_CASE("a custom callback ends lines where it does in VTK") {
  const auto image = make_image();
  set_vectors(*image, swirl);
  const Outputs outputs = trace_both(image, helix_seeds, [](vtkStreamTracer& filter) {
    filter.AddCustomTerminationCallback(
        [](void*, vtkPoints* points, vtkDataArray* velocities, int sign) {
          const vtkIdType last = points->GetNumberOfPoints() - 1;
          return sign > 0 ? points->GetPoint(last)[2] > 1 : velocities->GetComponent(last, 0) > 0;
        },
        nullptr, 42);
  });
  check_same_lines(outputs, 1e-3);
  CHECK(reason_of(*outputs.ours, 0) == 42);
}

}  // namespace
}  // namespace clabi::testing
