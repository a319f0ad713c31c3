// Traces the workload that clabi-bench saved with Viskores on OpenMP, and prints the result as
// JSON. Usage: viskores-peer FOLDER REPEATS

#include <viskores/Particle.h>
#include <viskores/VectorAnalysis.h>
#include <viskores/Version.h>
#include <viskores/cont/CellSetExplicit.h>
#include <viskores/cont/DataSetBuilderUniform.h>
#include <viskores/cont/Initialize.h>
#include <viskores/cont/RuntimeDeviceTracker.h>
#include <viskores/filter/flow/Streamline.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

namespace {

std::vector<viskores::Vec3f_64> load(const std::filesystem::path& path) {
  const auto bytes = std::filesystem::file_size(path);
  std::vector<viskores::Vec3f_64> values(bytes / sizeof(viskores::Vec3f_64));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(bytes));
  return values;
}

/// Viskores steps in time, so it gets unit vectors to take steps of the same length.
viskores::cont::DataSet load_field(const std::filesystem::path& folder) {
  std::vector<viskores::Vec3f> directions;
  for (const auto& vector : load(folder / "vectors.f64"))
    directions.emplace_back(viskores::Normal(vector));
  auto field = viskores::cont::DataSetBuilderUniform::Create(viskores::Id3(256));
  field.AddPointField("direction", directions);
  return field;
}

/// From each line's last point to clabi's.
double median_gap(const viskores::cont::DataSet& lines,
                  const std::vector<viskores::Vec3f_64>& ends) {
  const auto points = lines.GetCoordinateSystem().GetDataAsMultiplexer();
  const auto portal = points.ReadPortal();
  std::vector<double> gaps;
  viskores::Id last = -1;
  for (viskores::Id line = 0; line < lines.GetNumberOfCells(); ++line) {
    last += lines.GetCellSet().GetNumberOfPointsInCell(line);
    gaps.push_back(
        viskores::Magnitude(viskores::Vec3f_64(portal.Get(last)) - ends.at(gaps.size())));
  }
  std::sort(gaps.begin(), gaps.end());
  return gaps.at(gaps.size() / 2);
}

}  // namespace

int main(int argc, char** argv) {
  viskores::cont::Initialize(argc, argv);
  viskores::cont::GetRuntimeDeviceTracker().ForceDevice(viskores::cont::DeviceAdapterTagOpenMP{});
  if (argc != 3) return 2;
  const std::filesystem::path folder = argv[1];
  const viskores::cont::DataSet field = load_field(folder);
  std::vector<viskores::Particle> seeds;
  for (const auto& seed : load(folder / "seeds.f64")) {
    seeds.emplace_back(viskores::Vec3f(seed), static_cast<viskores::Id>(seeds.size()));
  }

  viskores::cont::DataSet lines;
  std::vector<double> times;
  for (int run = std::stoi(argv[2]); run > 0; --run) {
    viskores::filter::flow::Streamline filter;
    filter.SetActiveField("direction");
    filter.SetStepSize(0.25F);
    filter.SetNumberOfSteps(1000);
    filter.SetSeeds(seeds);
    const auto start = std::chrono::steady_clock::now();
    lines = filter.Execute(field);
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  std::cout << R"({"name": "Viskores )" VISKORES_VERSION R"(, OpenMP", "steps": )"
            << lines.GetNumberOfPoints() - lines.GetNumberOfCells() << R"(, "seconds": )"
            << times.at(times.size() / 2) << R"(, "median_gap": )"
            << median_gap(lines, load(folder / "ends.f64")) << "}\n";
}
