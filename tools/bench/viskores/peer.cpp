// Usage: viskores-peer POINTS_AN_AXIS STEP MAX_STEPS
// Traces seeds.f32 through the cube in directions.f32 on OpenMP, writes the lines' last points to
// ends.f32, and prints the steps and the seconds as JSON.

#include <viskores/Particle.h>
#include <viskores/cont/CellSetExplicit.h>
#include <viskores/cont/DataSetBuilderUniform.h>
#include <viskores/cont/Initialize.h>
#include <viskores/cont/RuntimeDeviceTracker.h>
#include <viskores/filter/flow/Streamline.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

namespace {

using Vectors = std::vector<viskores::Vec3f_32>;

Vectors load(const std::filesystem::path& path) {
  const auto bytes = std::filesystem::file_size(path);
  Vectors values(bytes / sizeof(viskores::Vec3f_32));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(bytes));
  return values;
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
  if (argc != 4) return 2;
  auto field = viskores::cont::DataSetBuilderUniform::Create(viskores::Id3(std::stoi(argv[1])));
  // In its own precision, so that it converts nothing on the clock.
  const Vectors directions = load("directions.f32");
  field.AddPointField("direction",
                      std::vector<viskores::Vec3f>(directions.begin(), directions.end()));
  std::vector<viskores::Particle> seeds;
  for (const auto& seed : load("seeds.f32"))
    seeds.emplace_back(viskores::Vec3f(seed), static_cast<viskores::Id>(seeds.size()));

  viskores::cont::DataSet lines;
  std::chrono::duration<double> time{};
  // The first run warms up.
  for (int run = 0; run < 2; ++run) {
    viskores::filter::flow::Streamline filter;
    filter.SetActiveField("direction");
    filter.SetStepSize(std::stof(argv[2]));
    filter.SetNumberOfSteps(std::stoi(argv[3]));
    filter.SetSeeds(seeds);
    lines = {};
    const auto start = std::chrono::steady_clock::now();
    lines = filter.Execute(field);
    time = std::chrono::steady_clock::now() - start;
  }
  save_ends(lines);
  std::cout << R"({"steps": )" << lines.GetNumberOfPoints() - lines.GetNumberOfCells()
            << R"(, "seconds": )" << time.count() << "}\n";
}
