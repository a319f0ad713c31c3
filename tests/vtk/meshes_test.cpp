// The filter on meshes and composites, against mathematics and against vtkStreamTracer.

#include <vtkAMRBox.h>
#include <vtkCellData.h>
#include <vtkDataSetTriangleFilter.h>
#include <vtkDoubleArray.h>
#include <vtkExplicitStructuredGrid.h>
#include <vtkIntArray.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkSphereSource.h>
#include <vtkStructuredGrid.h>
#include <vtkUniformGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clabi/vtk.hpp"
#include "support/testing.hpp"
#include "vtk/input.hpp"
#include "vtk/pipelines.hpp"

namespace clabi::testing {
namespace {

/// Gives a part of a lattice of 16^3 bent cells, from -4 to 4, with a helix on it.
vtkSmartPointer<vtkStructuredGrid> make_warped(int first_x = 0, int last_x = 16) {
  auto grid = vtkSmartPointer<vtkStructuredGrid>::New();
  grid->SetExtent(first_x, last_x, 0, 16, 0, 16);
  vtkNew<vtkPoints> points;
  for (int k = 0; k <= 16; ++k) {
    for (int j = 0; j <= 16; ++j) {
      for (int i = first_x; i <= last_x; ++i) {
        const double x = i / 2.0 - 4, y = j / 2.0 - 4, z = k / 2.0 - 4;
        points->InsertNextPoint(x + 0.2 * std::sin(y), y + 0.2 * std::sin(z), z);
      }
    }
  }
  grid->SetPoints(points);
  set_vectors(*grid, helix);
  return grid;
}

vtkSmartPointer<vtkUnstructuredGrid> make_tetrahedra(vtkDataSet* data) {
  vtkNew<vtkDataSetTriangleFilter> cutter;
  cutter->SetInputData(data);
  cutter->Update();
  return cutter->GetOutput();
}

/// Every other cell becomes a polyhedron.
vtkSmartPointer<vtkUnstructuredGrid> with_polyhedra(vtkStructuredGrid& data) {
  auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  grid->Allocate();
  grid->SetPoints(data.GetPoints());
  for (vtkIdType id = 0; id < data.GetNumberOfCells(); ++id) {
    vtkCell& cell = *data.GetCell(id);
    vtkNew<vtkIdList> faces;
    faces->InsertNextId(6);
    for (int face = 0; face < 6; ++face) {
      faces->InsertNextId(4);
      for (const vtkIdType point : *cell.GetFace(face)->GetPointIds()) faces->InsertNextId(point);
    }
    if (id % 2 == 0) grid->InsertNextCell(VTK_POLYHEDRON, faces);
    if (id % 2 == 1) grid->InsertNextCell(VTK_HEXAHEDRON, cell.GetPointIds());
  }
  set_vectors(*grid, helix);
  return grid;
}

vtkSmartPointer<vtkExplicitStructuredGrid> as_explicit(vtkStructuredGrid& data) {
  auto grid = vtkSmartPointer<vtkExplicitStructuredGrid>::New();
  grid->SetExtent(data.GetExtent());
  grid->SetPoints(data.GetPoints());
  vtkNew<vtkCellArray> cells;
  for (vtkIdType id = 0; id < data.GetNumberOfCells(); ++id)
    cells->InsertNextCell(data.GetCell(id));
  grid->SetCells(cells);
  set_vectors(*grid, helix);
  return grid;
}

/// The coarse vectors are wrong under the fine patch, and nothing flags them.
vtkSmartPointer<vtkOverlappingAMR> make_amr() {
  auto amr = vtkSmartPointer<vtkOverlappingAMR>::New();
  const std::array blocks{1, 1};
  const Point origin{-4, -4, -4};
  amr->Initialize(2, blocks.data());
  amr->SetOrigin(origin.data());
  for (const unsigned level : {0U, 1U}) {
    vtkNew<vtkUniformGrid> patch;
    const double width = level == 0 ? 0.5 : 0.25;
    patch->SetOrigin(level == 0 ? -4 : 0, level == 0 ? -4 : -2, level == 0 ? -4 : -2);
    patch->SetSpacing(width, width, width);
    patch->SetDimensions(17, 17, 17);
    set_vectors(*patch, [&](const Point& p) {
      const bool is_covered = level == 0 && p[0] > 0 && std::abs(p[1]) < 2 && std::abs(p[2]) < 2;
      return is_covered ? Point{0, 0, 9} : helix(p);
    });
    amr->SetSpacing(level, patch->GetSpacing());
    amr->SetAMRBox(
        level, 0,
        vtkAMRBox(patch->GetOrigin(), patch->GetDimensions(), patch->GetSpacing(), origin.data()));
    amr->SetDataSet(level, 0, patch);
  }
  return amr;
}

vtkSmartPointer<vtkPolyData> trace_ours(vtkDataObject* data, const Point& seed,
                                        const Setup& setup = {}) {
  vtkNew<StreamTracer> filter;
  connect(*filter, data, {seed});
  if (setup) setup(*filter);
  filter->Update();
  return filter->GetOutput();
}

double number_at(vtkPolyData& lines, const char* name, vtkIdType point, int component = 0) {
  vtkDataArray* array = lines.GetPointData()->GetArray(name);
  REQUIRE(array != nullptr);
  return array->GetComponent(point, component);
}

TEST_CASE("a helix is the same on every kind of data set and composite") {
  vtkSmartPointer<vtkDataObject> data;
  SUBCASE("structured") { data = make_warped(); }
  SUBCASE("explicit structured") { data = as_explicit(*make_warped()); }
  SUBCASE("tetrahedra") { data = make_tetrahedra(make_warped()); }
  SUBCASE("polyhedra") { data = with_polyhedra(*make_warped()); }
  SUBCASE("AMR") { data = make_amr(); }
  SUBCASE("blocks of two types, and a boundary without the vectors") {
    vtkNew<vtkMultiBlockDataSet> blocks;
    const auto right = make_warped(8, 16);
    set_vectors(*right, helix, vtkNew<vtkDoubleArray>());
    blocks->SetBlock(0, make_image({3, 3, 1}));
    blocks->SetBlock(1, make_warped(0, 8));
    blocks->SetBlock(3, right);
    data = blocks;
  }
  SUBCASE("partitions with ghost cells, whose far points have no true vectors") {
    const auto left = make_warped(0, 9);
    vtkUnsignedCharArray& ghosts = *left->AllocateCellGhostArray();
    for (vtkIdType cell = 8; cell < left->GetNumberOfCells(); cell += 9)
      ghosts.SetValue(cell, vtkDataSetAttributes::DUPLICATECELL);
    for (vtkIdType point = 9; point < left->GetNumberOfPoints(); point += 10)
      left->GetPointData()->GetVectors()->SetTuple3(point, 0, 0, 9);
    vtkNew<vtkPartitionedDataSet> partitions;
    partitions->SetPartition(0, left);
    partitions->SetPartition(1, make_warped(8, 16));
    data = partitions;
  }
  const auto lines = trace_ours(data, {2, 0, 0});
  REQUIRE(lines->GetNumberOfLines() == 2);
  for (const vtkIdType line : {0, 1}) {
    CHECK(reason_of(*lines, line) == vtkStreamTracer::OUT_OF_LENGTH);
    CHECK(std::abs(number_at(*lines, "IntegrationTime", ids_of(*lines, line).back())) ==
          doctest::Approx(6 / std::sqrt(4.25)).epsilon(1e-3));
  }
  for (vtkIdType i = 0; i < lines->GetNumberOfPoints(); ++i) {
    const double t = number_at(*lines, "IntegrationTime", i);
    const Point p = point_of(*lines, i);
    CHECK(distance_between(p, {2 * std::cos(t), 2 * std::sin(t), t / 2}) < 2e-3);
    CHECK(std::abs(number_at(*lines, "flow", i, 1) - p[0]) < 1e-2);
    CHECK(number_at(*lines, "Vorticity", i, 2) == doctest::Approx(2).epsilon(1e-3));
  }
}

TEST_CASE("on a mesh, the points and the arrays are vtkStreamTracer's") {
  const auto grid = make_warped();
  set_vectors(*grid, swirl);
  vtkNew<vtkIntArray> height;
  height->SetName("time");
  for (vtkIdType i = 0; i < grid->GetNumberOfPoints(); ++i)
    height->InsertNextValue(static_cast<int>(100 * point_of(*grid, i)[2]));
  grid->GetPointData()->SetScalars(height);
  const auto [ours, theirs] =
      trace_both(grid, {{1.5, 0.3, 0.1}, {9, 0, 0}, {-1, 1.2, -0.4}}, [](vtkStreamTracer& filter) {
        filter.SetIntegrationStepUnit(vtkStreamTracer::LENGTH_UNIT);
        filter.SetInitialIntegrationStep(0.07);
        filter.SetMaximumPropagation(3);
      });
  CHECK(layout_of(*ours->GetPointData()) == layout_of(*theirs->GetPointData()));
  CHECK(layout_of(*ours->GetCellData()) == layout_of(*theirs->GetCellData()));
  REQUIRE(ours->GetNumberOfLines() == 4);
  REQUIRE(ours->GetNumberOfPoints() == theirs->GetNumberOfPoints());
  for (vtkIdType i = 0; i < ours->GetNumberOfPoints(); ++i) {
    CHECK(distance_between(point_of(*ours, i), point_of(*theirs, i)) < 2e-3);
    CHECK(std::abs(number_at(*ours, "time", i) - number_at(*theirs, "time", i)) <= 1);
    CHECK(std::abs(number_at(*ours, "flow", i) - number_at(*theirs, "flow", i)) < 1e-2);
  }
}

TEST_CASE("a step in cell lengths follows the size of a mesh's cells") {
  const auto lines = trace_ours(make_amr(), {2, 0, 0});
  const auto ids = ids_of(*lines, 0);
  const auto step_from = [&](std::size_t i) {
    return distance_between(point_of(*lines, ids[i]), point_of(*lines, ids[i + 1]));
  };
  CHECK(step_from(1) == doctest::Approx(0.5 * 0.25 * std::sqrt(3)).epsilon(0.01));
  CHECK(step_from(ids.size() - 3) == doctest::Approx(0.5 * 0.5 * std::sqrt(3)).epsilon(0.01));
}

TEST_CASE("cell vectors on a mesh are followed, and hidden cells end a line") {
  const auto grid = make_warped();
  grid->GetPointData()->Initialize();
  vtkNew<vtkDoubleArray> up;
  up->SetName("up");
  up->SetNumberOfComponents(3);
  for (vtkIdType cell = 0; cell < grid->GetNumberOfCells(); ++cell) up->InsertNextTuple3(0, 0, 2);
  grid->GetCellData()->AddArray(up);
  for (vtkIdType cell = 0; cell < 256; ++cell) grid->BlankCell(12 * 256 + cell);
  const auto lines = trace_ours(grid, {1, 1, 0.1}, [](vtkStreamTracer& filter) {
    filter.SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "up");
  });
  REQUIRE(lines->GetNumberOfLines() == 2);
  const vtkIdType end = ids_of(*lines, 0).back();
  CHECK(distance_between(point_of(*lines, end), {1, 1, 2}) < 1e-4);
  CHECK(reason_of(*lines, 0) == vtkStreamTracer::OUT_OF_DOMAIN);
  CHECK(number_at(*lines, "up", end, 2) == doctest::Approx(2));
}

TEST_CASE("a line on poly data goes round a sphere") {
  vtkNew<vtkSphereSource> source;
  source->SetRadius(1);
  source->SetThetaResolution(96);
  source->SetPhiResolution(48);
  source->Update();
  vtkPolyData* sphere = source->GetOutput();
  SUBCASE("with only polygons") {}
  SUBCASE("with a vertex before them") {
    vtkNew<vtkCellArray> vertices;
    vertices->InsertNextCell({0});
    sphere->SetVerts(vertices);
  }
  set_vectors(*sphere, [](const Point& p) { return Point{-p[1], p[0], 0}; });
  const Point seed{std::sqrt(0.75), 0, 0.5};
  const auto lines = trace_ours(sphere, seed, [&](vtkStreamTracer& filter) {
    filter.SetMaximumPropagation(2 * std::numbers::pi * seed[0]);
  });
  REQUIRE(lines->GetNumberOfLines() == 2);
  CHECK(distance_between(point_of(*lines, ids_of(*lines, 0).back()), seed) < 0.02);
  for (vtkIdType i = 0; i < lines->GetNumberOfPoints(); ++i)
    CHECK(std::abs(distance_between(point_of(*lines, i), {}) - 1) < 2e-3);
}

TEST_CASE("new vectors keep the mesh, and moved points do not") {
  using namespace detail::filter;
  const auto grid = make_tetrahedra(make_warped());
  std::unique_ptr<Input> input;
  const auto keeps_mesh = [&] {
    auto next = Input::make({grid, {grid}, {grid->GetPointData()->GetVectors()}}, input.get());
    std::swap(input, next);
    return next && next->field().mesh()->blocks().data() == input->field().mesh()->blocks().data();
  };
  vtkNew<StreamTracer> filter;
  connect(*filter, grid, {{1, 1, 0.1}});
  const auto end = [&] {
    filter->Update();
    return point_of(*filter->GetOutput(), ids_of(*filter->GetOutput(), 0).back());
  };
  CHECK_FALSE(keeps_mesh());
  CHECK(end()[2] < 3);

  set_vectors(*grid, [](const Point&) { return Point{0, 0, 1}; });
  grid->Modified();
  CHECK(keeps_mesh());
  CHECK(distance_between(end(), {1, 1, 4}) < 1e-4);

  // Only the data set is told of this change.
  auto* xyz = static_cast<float*>(grid->GetPoints()->GetVoidPointer(0));
  for (vtkIdType i = 0; i < grid->GetNumberOfPoints(); ++i) xyz[3 * i + 2] /= 2;
  grid->Modified();
  CHECK_FALSE(keeps_mesh());
  CHECK(distance_between(end(), {1, 1, 2}) < 1e-4);
}

}  // namespace
}  // namespace clabi::testing
