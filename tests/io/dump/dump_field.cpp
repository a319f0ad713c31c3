// clabi-dump-field FIELD OUT [reading flags] [--array NAME]... [--part FILE]...
//
// Writes what read_parts returns, so that the readers can be tested without the tracer. OUT gets
// the vectors as float64, each array as float32, and then any mesh. The rest is printed as JSON.
//
// It also reads the file with a memory limit of 0, and fails if any region then differs. With
// --only-open it does nothing but open it so.

#include <CLI/CLI.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "clabi/error.hpp"
#include "clabi/io/read.hpp"
#include "common/tool.hpp"
#include "field/axes.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/storage.hpp"
#include "io/compare_regions.hpp"
#include "streamlines/flags/read_flags.hpp"

using namespace clabi;

namespace {

using Paths = std::vector<std::filesystem::path>;

template <class Number>
void dump_numbers(std::ofstream& out, std::span<const Number> numbers) {
  out.write(reinterpret_cast<const char*>(numbers.data()),
            static_cast<std::streamsize>(numbers.size_bytes()));
}

/// Writes the points as float64. Then for each cell come uint32s: its type, its counts of nodes and
/// of faces, the nodes, and the faces' sizes. A hidden cell is three zeros.
void dump_mesh(const Mesh& mesh, std::ofstream& out, nlohmann::ordered_json& json) {
  const detail::MeshData& data = detail::MeshData::of(mesh);
  json = {{"blocks", mesh.blocks().size()},
          {"dimension", mesh.dimension()},
          {"point_count", mesh.point_count()}};
  for (const Point& point : data.positions(Centering::points)) dump_numbers<double>(out, point);
  for (const detail::BlockReader& block : data.readers()) {
    for (std::size_t i = 0; i < block.cell_count(); ++i) {
      detail::SourceCell cell;
      if (!block.is_hidden(i)) block.read_cell(i, cell);
      dump_numbers<std::uint32_t>(
          out, std::array{static_cast<std::uint32_t>(cell.type != nullptr ? cell.type->number : 0),
                          static_cast<std::uint32_t>(cell.nodes.size()),
                          static_cast<std::uint32_t>(cell.face_sizes.size())});
      dump_numbers<std::uint32_t>(out, cell.nodes);
      dump_numbers<std::uint32_t>(out, cell.face_sizes);
    }
  }
}

void dump_grid(const Grid& grid, nlohmann::ordered_json& json) {
  json["direction"] = grid.direction;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    json["uniform"].push_back(grid.coordinates[axis].empty());
    for (std::size_t i = 0; i < grid.shape[axis]; ++i) {
      json["axes"][axis].push_back(grid.origin[axis] +
                                   detail::distance_at(grid, axis, static_cast<double>(i)));
    }
  }
}

void dump(const VectorField& field, std::ofstream& out, nlohmann::ordered_json& json) {
  const auto [nx, ny, nz] = field.shape();
  json["shape"] = field.shape();
  json["coordinates"] = std::array{"cartesian", "lonlat", "spherical", "cylindrical"}.at(
      static_cast<std::size_t>(field.coordinates()));
  json["staggered"] = detail::FieldAccess::data(field).is_staggered;
  json["on_cells"] = field.centering() == Centering::cells;
  for (std::size_t i = 0; i < nx * ny * nz; ++i) {
    dump_numbers<double>(out, field.at(i % nx, i / nx % ny, i / nx / ny));
  }
  for (const auto& array : detail::FieldAccess::arrays(field)) {
    json["arrays"][array->name] = {
        {"shape", detail::sample_shape(detail::FieldAccess::data(field), array->centering)},
        {"components", array->components}};
    dump_numbers(out, array->values.span());
  }
  field.mesh() != nullptr ? dump_mesh(*field.mesh(), out, json["mesh"])
                          : dump_grid(field.grid(), json);
}

/// By this process so far, from any file.
std::size_t bytes_read() {
  std::ifstream counts("/proc/self/io");
  std::string key;
  std::size_t count = 0;
  counts >> key >> count;
  return count;
}

void compare_regions(const VectorField& whole, const Paths& paths, ReadOptions options,
                     nlohmann::ordered_json& json) {
  std::string notes;
  options.memory_limit = 0;
  options.on_message = [&](const Message& message) {
    notes += message.text(tools::as_flag) + '\n';
  };
  const std::size_t before = bytes_read();
  const VectorField field = read_parts(paths, options);
  field.at(0, 0, field.shape()[2] / 2);
  json = {{"in_file", testing::is_in_file(field)},
          {"notes", notes},
          {"bytes_for_one_vector", bytes_read() - before}};
  if (!testing::is_in_file(field)) return;
  const std::string difference = testing::first_difference(whole, field);
  if (!difference.empty()) throw SystemError(difference);
}

}  // namespace

int main(int argc, char** argv) {
  return tools::run_tool("clabi-dump-field", [&] {
    std::string path;
    std::vector<std::string> parts;
    std::string output;
    nlohmann::ordered_json json;
    ReadOptions options;
    CLI::App app;
    app.add_option("FIELD", path);
    app.add_option("OUT", output);
    app.add_option("--array", options.arrays);
    app.add_option("--part", parts);
    const CLI::Option* only_opens = app.add_flag("--only-open");
    tools::add_read_flags({app, "Reading"}, options);
    app.parse(argc, argv);
    Paths paths{path};
    paths.insert(paths.end(), parts.begin(), parts.end());
    if (*only_opens) {
      options.memory_limit = 0;
      read_parts(paths, options);
      return 0;
    }
    options.on_message = [&](const Message& message) {
      json[message.severity == Severity::note ? "notes" : "warnings"].push_back(
          message.text(tools::as_flag));
    };
    const VectorField field = read_parts(paths, options);
    std::ofstream out(output, std::ios::binary);
    dump(field, out, json);
    if (field.mesh() == nullptr) compare_regions(field, paths, options, json["regions"]);
    tools::print_json(json);
    return 0;
  });
}
