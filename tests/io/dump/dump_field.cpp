// clabi-dump-field FIELD OUT [reading flags] [--array NAME]...
//
// Writes what read_field returns, so that the readers can be tested without the tracer. OUT gets
// the vectors as float64 and then each array as float32. The rest is printed as JSON.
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
#include "field/storage.hpp"
#include "io/compare_regions.hpp"
#include "streamlines/read_flags.hpp"

using namespace clabi;

namespace {

template <class Number>
void dump_numbers(std::ofstream& out, std::span<const Number> numbers) {
  out.write(reinterpret_cast<const char*>(numbers.data()),
            static_cast<std::streamsize>(numbers.size_bytes()));
}

void dump(const VectorField& field, std::ofstream& out, nlohmann::ordered_json& json) {
  const Grid& grid = field.grid();
  const auto [nx, ny, nz] = field.shape();
  json["shape"] = field.shape();
  json["on_cells"] = field.centering() == Centering::cells;
  json["direction"] = grid.direction;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    json["uniform"].push_back(grid.coordinates[axis].empty());
    for (std::size_t i = 0; i < grid.shape[axis]; ++i) {
      json["axes"][axis].push_back(grid.origin[axis] +
                                   detail::distance_at(grid, axis, static_cast<double>(i)));
    }
  }
  for (std::size_t i = 0; i < nx * ny * nz; ++i) {
    dump_numbers<double>(out, field.at(i % nx, i / nx % ny, i / nx / ny));
  }
  for (const auto& array : detail::FieldAccess::arrays(field)) {
    json["arrays"][array->name] = {{"shape", detail::sample_shape(grid, array->centering)},
                                   {"components", array->components}};
    dump_numbers(out, array->values.span());
  }
}

/// By this process so far, from any file.
std::size_t bytes_read() {
  std::ifstream counts("/proc/self/io");
  std::string key;
  std::size_t count = 0;
  counts >> key >> count;
  return count;
}

void compare_regions(const VectorField& whole, const std::string& path, ReadOptions options,
                     nlohmann::ordered_json& json) {
  std::string notes;
  options.memory_limit = 0;
  options.on_message = [&](const Message& message) {
    notes += message.text(tools::as_flag) + '\n';
  };
  const std::size_t before = bytes_read();
  const VectorField field = read_field(path, options);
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
    std::string output;
    nlohmann::ordered_json json;
    ReadOptions options;
    CLI::App app;
    app.add_option("FIELD", path);
    app.add_option("OUT", output);
    app.add_option("--array", options.arrays);
    const CLI::Option* only_opens = app.add_flag("--only-open");
    tools::add_read_flags({app, "Reading"}, options);
    app.parse(argc, argv);
    if (*only_opens) {
      options.memory_limit = 0;
      read_field(path, options);
      return 0;
    }
    options.on_message = [&](const Message& message) {
      json[message.severity == Severity::note ? "notes" : "warnings"].push_back(
          message.text(tools::as_flag));
    };
    const VectorField field = read_field(path, options);
    std::ofstream out(output, std::ios::binary);
    dump(field, out, json);
    compare_regions(field, path, options, json["regions"]);
    tools::print_json(json);
    return 0;
  });
}
