#include "streamlines/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/tool.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/mesh_data.hpp"
#include "streamlines/report.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using detail::printable;

const char* name_of(Centering centering) {
  return centering == Centering::cells ? "cells" : "points";
}

const char* kind_of(const Grid& grid) {
  const auto is_even = [](const std::vector<double>& axis) { return axis.empty(); };
  return std::ranges::all_of(grid.coordinates, is_even) ? "uniform" : "rectilinear";
}

std::string describe_spacing(const Grid& grid, std::size_t axis) {
  const std::vector<double>& points = grid.coordinates[axis];
  if (points.size() < 2) return fmt::format("{:.9g}", grid.spacing[axis]);
  std::vector<double> cells;
  for (std::size_t i = 1; i < points.size(); ++i) cells.push_back(points[i] - points[i - 1]);
  const auto [least, greatest] =
      std::ranges::minmax(cells, {}, [](double cell) { return std::abs(cell); });
  return fmt::format("{:g} to {:g}", least, greatest);
}

std::string describe_array(const ArraySummary& array, const char* place) {
  const ArrayInfo& info = array.info;
  const std::string range =
      std::isnan(array.least)
          ? "no finite value"
          : fmt::format("{} {:g} to {:g}{}{}", info.components == 1 ? "from" : "magnitudes",
                        array.least, array.greatest, info.unit.empty() ? "" : " ", info.unit);
  return printable(fmt::format("{}: {} on {}, {}", info.name, counted(info.components, "component"),
                               place, range));
}

const char* kind_of(const Mesh& mesh) {
  if (mesh.blocks().size() > 1) return "multiblock";
  const auto& grid = mesh.blocks()[0].grid;
  if (const auto* lattice = std::get_if<Grid>(&grid)) return kind_of(*lattice);
  return std::holds_alternative<CurvilinearGrid>(grid) ? "curvilinear" : "unstructured";
}

/// Gives the points along each index, if the mesh is one structured block.
std::optional<std::array<std::size_t, 3>> shape_of(const Mesh& mesh) {
  const auto& blocks = detail::MeshData::of(mesh).readers();
  if (blocks.size() > 1 || !blocks[0].is_structured()) return std::nullopt;
  return blocks[0].shape();
}

/// Counts the cells that are not hidden by the names of their types, the commonest first.
std::vector<std::pair<std::string, std::size_t>> cell_types_of(const Mesh& mesh) {
  std::map<std::string, std::size_t> by_name;
  for (const auto& [type, count] : detail::MeshData::of(mesh).type_counts()) {
    // The cells of a curvilinear grid have their nodes in the order of voxels and pixels.
    const std::string_view name = type->name;
    by_name[std::string(name == "voxel" ? "hexahedron" : name == "pixel" ? "quad" : name)] += count;
  }
  std::vector<std::pair<std::string, std::size_t>> types(by_name.begin(), by_name.end());
  std::ranges::stable_sort(types, std::greater(), [](const auto& type) { return type.second; });
  return types;
}

nlohmann::ordered_json geometry_as_json(const FileSummary& summary) {
  if (!summary.mesh) {
    const Grid& grid = summary.grid;
    return {{"kind", kind_of(grid)},
            {"shape", grid.shape},
            {"origin", grid.origin},
            {"spacing", grid.spacing},
            {"direction", grid.direction}};
  }
  const Mesh& mesh = *summary.mesh;
  nlohmann::ordered_json json{{"kind", kind_of(mesh)},
                              {"dimension", mesh.dimension()},
                              {"blocks", mesh.blocks().size()},
                              {"points", mesh.point_count()},
                              {"cells", mesh.cell_count()}};
  for (const auto& [name, count] : cell_types_of(mesh)) json["cell_types"][name] = count;
  if (const auto shape = shape_of(mesh)) json["shape"] = *shape;
  return json;
}

Box bounds_of(const FileSummary& summary) {
  if (summary.mesh) return summary.mesh->bounds();
  return detail::is_polar(summary.coordinates)
             ? detail::bounds_in(summary.coordinates, summary.grid)
             : summary.grid.bounds();
}

/// Gives the name that --coordinates has for them, and what the three axes are.
std::pair<const char*, const char*> words_for(Coordinates coordinates) {
  switch (coordinates) {
    case Coordinates::lonlat: return {"lonlat", "longitude and latitude in degrees, and level"};
    case Coordinates::spherical: return {"spherical", "r, and colatitude and azimuth in radians"};
    case Coordinates::cylindrical: return {"cylindrical", "r, azimuth in radians, and z"};
    default: return {"cartesian", "x, y and z"};
  }
}

const char* place_of(const ArrayInfo& array, const FileSummary& summary) {
  const bool is_on_faces = summary.is_staggered && array.centering == Centering::points;
  return is_on_faces ? "faces" : name_of(array.centering);
}

void print_mesh(const Mesh& mesh) {
  fmt::print("mesh:    {}, a {} in {}\n", kind_of(mesh),
             mesh.dimension() == 3 ? "volume" : "surface", counted(mesh.blocks().size(), "block"));
  const auto shape = shape_of(mesh);
  fmt::print("points:  {}{}\n", mesh.point_count(),
             shape ? fmt::format(" ({})", fmt::join(*shape, " x ")) : "");
  std::vector<std::string> types;
  std::size_t hidden = mesh.cell_count();
  for (const auto& [name, count] : cell_types_of(mesh)) {
    types.push_back(fmt::format("{}: {}", name, count));
    hidden -= count;
  }
  if (hidden > 0) types.push_back(fmt::format("hidden: {}", hidden));
  fmt::print("cells:   {} ({})\n", mesh.cell_count(), fmt::join(types, ", "));
}

void print_grid(const Grid& grid) {
  fmt::print("grid:    {} points, {}\n", fmt::join(grid.shape, " x "), kind_of(grid));
  fmt::print("origin:  {:.9g}\n", fmt::join(grid.origin, ", "));
  fmt::print("spacing: {}, {}, {}\n", describe_spacing(grid, 0), describe_spacing(grid, 1),
             describe_spacing(grid, 2));
  if (const Matrix& m = grid.direction; m != identity_matrix) {
    fmt::print("turned:  {:g}; {:g}; {:g}\n", fmt::join(m[0], " "), fmt::join(m[1], " "),
               fmt::join(m[2], " "));
  }
}

}  // namespace

void print_summary_as_json(const FileSummary& summary, std::span<const Message> messages) {
  const Box box = bounds_of(summary);
  auto arrays = nlohmann::ordered_json::array();
  for (const auto& [info, least, greatest] : summary.arrays) {
    arrays.push_back({{"name", info.name},
                      {"components", info.components},
                      {"centering", place_of(info, summary)},
                      {"unit", info.unit},
                      {"range", {least, greatest}}});
  }
  nlohmann::ordered_json json = geometry_as_json(summary);
  json.update({{"bounds", {box.min[0], box.max[0], box.min[1], box.max[1], box.min[2], box.max[2]}},
               {"coordinates", words_for(summary.coordinates).first},
               {"staggered", summary.is_staggered},
               {"unit", summary.unit},
               {"dimensions", summary.dimensions},
               {"arrays", arrays},
               {"messages", as_json(messages)}});
  if (!summary.times.empty())
    json.update({{"times", summary.times}, {"time_unit", summary.time_unit}});
  print_json(json);
}

void print_summary(const FileSummary& summary) {
  summary.mesh ? print_mesh(*summary.mesh) : print_grid(summary.grid);
  if (summary.coordinates != Coordinates::cartesian || summary.is_staggered) {
    const auto [name, axes] = words_for(summary.coordinates);
    fmt::print("axes:    {} ({}){}\n", name, axes, summary.is_staggered ? ", staggered" : "");
  }
  fmt::print("bounds:  {}\n", describe_bounds(bounds_of(summary)));
  if (!summary.unit.empty()) fmt::print("unit:    {}\n", printable(summary.unit));
  std::vector<std::string> dimensions;
  for (const auto& [name, size] : summary.dimensions) {
    dimensions.push_back(fmt::format("{} ({})", printable(name), size));
  }
  if (!dimensions.empty()) fmt::print("select:  {}\n", fmt::join(dimensions, ", "));
  if (summary.times.size() > 1) {
    fmt::print("times:   {} from {} to {}{}{}\n", summary.times.size(), summary.times.front(),
               summary.times.back(), summary.time_unit.empty() ? "" : " ",
               printable(summary.time_unit));
  }
  fmt::print("arrays:\n");
  for (const ArraySummary& array : summary.arrays)
    fmt::print("  {}\n", describe_array(array, place_of(array.info, summary)));
}

}  // namespace clabi::tools
