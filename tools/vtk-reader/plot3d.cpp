// VTK's own detection of a PLOT3D layout can go wrong silently, so it is told the layout, and what
// it returns is checked.

#include <fmt/ranges.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiBlockPLOT3DReader.h>
#include <vtkPointData.h>
#include <vtkStructuredGrid.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/solvers/plot3d_layout.hpp"
#include "vtk-reader/readers.hpp"

namespace clabi::tools {
namespace {

using detail::Plot3dLayout;
using Content = Plot3dLayout::Content;

struct Plot3dFile {
  std::filesystem::path path;
  std::vector<Plot3dLayout> layouts;
};

struct Plot3dSet {
  Plot3dLayout layout;
  std::filesystem::path grid;
  std::filesystem::path solution{};
  std::filesystem::path functions{};
};

std::string describe(const Plot3dFile& file) {
  const Plot3dLayout& layout = file.layouts.front();
  const char* content = layout.content == Content::grid        ? "a grid"
                        : layout.content == Content::functions ? "functions"
                                                               : "a solution";
  const std::string numbers =
      layout.width == 0
          ? "text"
          : fmt::format("{}-endian float{}{}", layout.is_big_endian ? "big" : "little",
                        8 * layout.width, layout.has_markers ? " in Fortran's records" : "");
  return fmt::format("{} has {} as {}, with {} block{} of {} points", file.path.string(), content,
                     numbers, layout.shapes.size(), layout.shapes.size() > 1 ? "s, the first" : "",
                     fmt::join(layout.shapes[0], " x "));
}

/// Gives nothing unless each other file has a role of its own on this grid.
std::optional<Plot3dSet> set_on(const Plot3dFile& grid, const Plot3dLayout& layout,
                                std::span<const Plot3dFile> files) {
  Plot3dSet set{layout, grid.path};
  for (const Plot3dFile& file : files) {
    if (&file == &grid) continue;
    const auto own = std::ranges::find_if(file.layouts, [&](const Plot3dLayout& each) {
      return each.content != Content::grid && each.matches(layout);
    });
    if (own == file.layouts.end()) return std::nullopt;
    auto& role = own->content == Content::functions ? set.functions : set.solution;
    if (!role.empty()) return std::nullopt;
    role = file.path;
  }
  return set;
}

Plot3dSet find_set(std::span<const std::filesystem::path> paths) {
  std::vector<Plot3dFile> files;
  std::vector<std::string> descriptions;
  for (const auto& path : paths) {
    files.push_back({path, detail::plot3d_layouts(detail::FileHead(path))});
    if (files.back().layouts.empty()) {
      throw InputError("the size of " + path.string() +
                       " fits no layout of PLOT3D, so it is cut short or in another format");
    }
    descriptions.push_back(describe(files.back()));
  }
  for (const Plot3dFile& file : files) {
    for (const Plot3dLayout& layout : file.layouts) {
      if (layout.content != Content::grid || files.size() == 1) continue;
      if (const auto set = set_on(file, layout, files)) return *set;
    }
  }
  throw InputError(
      fmt::format("{}; name one grid and one solution of the same blocks and layout, as in "
                  "'clabi-streamlines grid.xyz solution.q'",
                  fmt::join(descriptions, ", and ")));
}

void check_blocks(vtkMultiBlockDataSet& blocks, const Plot3dSet& set) {
  const auto& shapes = set.layout.shapes;
  for (unsigned i = 0; i < shapes.size(); ++i) {
    auto* block = vtkStructuredGrid::SafeDownCast(blocks.GetBlock(i));
    std::array<int, 3> shape{};
    if (block != nullptr) block->GetDimensions(shape.data());
    const auto is_same = [](int a, std::uint64_t b) { return static_cast<std::uint64_t>(a) == b; };
    if (!std::ranges::equal(shape, shapes[i], is_same)) {
      throw InputError(fmt::format("block {} has {} points, but VTK returned {}", i,
                                   fmt::join(shapes[i], " x "), fmt::join(shape, " x ")));
    }
    // VTK's velocity would be the momentum over this, whatever it is.
    vtkDataArray* density = block->GetPointData()->GetArray("Density");
    if (!set.solution.empty() && (density == nullptr || !(density->GetRange()[1] > 0))) {
      vtkGenericWarningMacro("block " << i << " has no density above 0, so the file may hold "
                                      << "other variables than PLOT3D's");
    }
  }
}

}  // namespace

vtkSmartPointer<vtkAlgorithm> read_plot3d(std::span<const std::filesystem::path> files) {
  const Plot3dSet set = find_set(files);
  const Plot3dLayout& layout = set.layout;
  const auto reader = vtkSmartPointer<vtkMultiBlockPLOT3DReader>::New();
  reader->SetAutoDetectFormat(0);
  reader->SetBinaryFile(layout.width > 0);
  reader->SetDoublePrecision(layout.width != 4);
  reader->SetByteOrder(layout.is_big_endian ? vtkMultiBlockPLOT3DReader::FILE_BIG_ENDIAN
                                            : vtkMultiBlockPLOT3DReader::FILE_LITTLE_ENDIAN);
  reader->SetHasByteCount(layout.has_markers);
  reader->SetMultiGrid(layout.has_block_count);
  reader->SetTwoDimensionalGeometry(layout.is_planar);
  reader->SetIBlanking(layout.has_iblank);
  // Without this, VTK lets its own guess overrule the settings.
  reader->SetForceRead(1);
  reader->SetXYZFileName(set.grid.c_str());
  if (!set.functions.empty()) reader->SetFunctionFileName(set.functions.c_str());
  if (!set.solution.empty()) {
    constexpr int velocity = 200;
    reader->SetQFileName(set.solution.c_str());
    reader->SetVectorFunctionNumber(velocity);
  }
  reader->Update();
  check_blocks(*reader->GetOutput(), set);
  return reader;
}

}  // namespace clabi::tools
