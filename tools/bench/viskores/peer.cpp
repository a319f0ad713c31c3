// Usage: viskores-peer POINTS_AN_AXIS STEP MAX_STEPS [NODES_A_CELL]
// Traces seeds.f32 through the cube in directions.f32 on OpenMP, writes the lines' last points to
// ends.f32, and prints the steps and the seconds as JSON. With NODES_A_CELL the cube is a mesh of
// points.f32: curvilinear for 0, and otherwise the tetrahedra or hexahedra of cells.i32.

#include <viskores/Particle.h>
#include <viskores/cont/CellSetExplicit.h>
#include <viskores/cont/CellSetSingleType.h>
#include <viskores/cont/DataSetBuilderUniform.h>
#include <viskores/cont/Initialize.h>
#include <viskores/cont/RuntimeDeviceTracker.h>
#include <viskores/filter/flow/Streamline.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

namespace {

/// It converts to Viskores's own precision, so that nothing is converted on the clock.
template <class Stored = viskores::Vec3f_32, class Value = viskores::Vec3f>
std::vector<Value> load(const std::filesystem::path& path) {
  const auto bytes = std::filesystem::file_size(path);
  std::vector<Stored> values(bytes / sizeof(Stored));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(bytes));
  return {values.begin(), values.end()};
}

viskores::cont::DataSet load_mesh(viskores::Id size, int nodes) {
  viskores::cont::DataSet mesh;
  mesh.AddCoordinateSystem(
      viskores::cont::make_CoordinateSystem("points", load("points.f32"), viskores::CopyFlag::On));
  if (nodes == 0) {
    viskores::cont::CellSetStructured<3> cells;
    cells.SetPointDimensions(viskores::Id3(size));
    mesh.SetCellSet(cells);
    return mesh;
  }
  viskores::cont::CellSetSingleType<> cells;
  cells.Fill(size * size * size,
             nodes == 4 ? viskores::CELL_SHAPE_TETRA : viskores::CELL_SHAPE_HEXAHEDRON, nodes,
             viskores::cont::make_ArrayHandleMove(load<std::int32_t, viskores::Id>("cells.i32")));
  mesh.SetCellSet(cells);
  return mesh;
}

void save_ends(const viskores::cont::DataSet& lines) {
  const auto points = lines.GetCoordinateSystem().GetDataAsMultiplexer();
  const auto portal = points.ReadPortal();
  std::ofstream file("ends.f32", std::ios::binary);
  viskores::Id last = -1;
  for (viskores::Id line = 0; line < lines.GetNumberOfCells(); ++line) {
    last += lines.GetCellSet().GetNumberOfPointsInCell(line);
    const viskores::Vec3f_32 end(portal.Get(last));
    file.write(reinterpret_cast<const char*>(&end), sizeof end);
  }
}

}  // namespace

int main(int argc, char** argv) {
  viskores::cont::Initialize(argc, argv);
  viskores::cont::GetRuntimeDeviceTracker().ForceDevice(viskores::cont::DeviceAdapterTagOpenMP{});
  if (argc != 4 && argc != 5) return 2;
  const bool is_mesh = argc == 5;
  const viskores::Id size = std::stoi(argv[1]);
  auto field = is_mesh ? load_mesh(size, std::stoi(argv[4]))
                       : viskores::cont::DataSetBuilderUniform::Create(viskores::Id3(size));
  field.AddPointField("direction", load("directions.f32"));
  std::vector<viskores::Particle> seeds;
  for (const auto& seed : load("seeds.f32"))
    seeds.emplace_back(seed, static_cast<viskores::Id>(seeds.size()));

  viskores::cont::DataSet lines;
  const auto seconds_for = [&](const std::vector<viskores::Particle>& some) {
    viskores::filter::flow::Streamline filter;
    filter.SetActiveField("direction");
    filter.SetStepSize(std::stof(argv[2]));
    filter.SetNumberOfSteps(std::stoi(argv[3]));
    filter.SetSeeds(some);
    lines = {};
    const auto start = std::chrono::steady_clock::now();
    lines = filter.Execute(field);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  // The first run warms up.
  seconds_for(seeds);
  // Each run builds a mesh's locator anew, so the time of a run with one seed is taken off.
  const double set_up = is_mesh ? seconds_for({seeds.front()}) : 0;
  const double seconds = seconds_for(seeds) - set_up;
  save_ends(lines);
  std::cout << R"({"steps": )" << lines.GetNumberOfPoints() - lines.GetNumberOfCells()
            << R"(, "seconds": )" << seconds << "}\n";
}
