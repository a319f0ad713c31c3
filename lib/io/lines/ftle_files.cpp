#include "io/lines/ftle_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/storage.hpp"
#include "io/formats.hpp"
#include "io/lines/npz_archive.hpp"
#include "io/lines/vtp.hpp"
#include "support/message.hpp"

namespace clabi {
namespace detail {
namespace {

Point even_spacing_of(const Grid& grid) {
  Point spacing = grid.spacing;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double>& coordinates = grid.coordinates[axis];
    if (grid.shape[axis] == 1) {
      if (!std::isnormal(spacing[axis])) spacing[axis] = 1;
    } else if (!coordinates.empty()) {
      if (!is_evenly_spaced(coordinates)) {
        throw InputError(failure(
            "uneven_grid",
            "the exponents are unevenly spaced along {}, which a .vti cannot hold; write an .npz",
            "xyz"[axis]));
      }
      spacing[axis] =
          (coordinates.back() - coordinates.front()) / static_cast<double>(coordinates.size() - 1);
    }
  }
  return spacing;
}

Point position_of_point(const Grid& grid, std::size_t number) {
  Point index{};
  for (std::size_t axis = 0; axis < 3; number /= grid.shape[axis++])
    index[axis] = static_cast<double>(number % grid.shape[axis]);
  return grid.position(index);
}

}  // namespace

void check_ftle(const FtleField& field) {
  const std::size_t points = sample_count(field.grid, Centering::points);
  if (field.values.size() == points) return;
  throw InputError(failure("size_mismatch",
                           "there are {} exponents on a grid of {} points; give one for each point",
                           field.values.size(), points));
}

void write_ftle_vti(OutputFile& file, const FtleField& field) {
  const Grid& grid = field.grid;
  const auto [nx, ny, nz] = grid.shape;
  const auto [first_row, second_row, third_row] = grid.direction;
  const std::string extent = fmt::format("0 {} 0 {} 0 {}", nx - 1, ny - 1, nz - 1);
  file.write(fmt::format(
      "{}<ImageData WholeExtent=\"{}\" Origin=\"{}\" Spacing=\"{}\" Direction=\"{} {} {}\">\n"
      "<Piece Extent=\"{}\">\n<PointData Scalars=\"ftle\">\n"
      "  <DataArray type=\"Float32\" Name=\"ftle\" format=\"appended\" offset=\"0\"/>\n"
      "</PointData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_",
      vtk_xml_start("ImageData"), extent, fmt::join(grid.position({}), " "),
      fmt::join(even_spacing_of(grid), " "), fmt::join(first_row, " "), fmt::join(second_row, " "),
      fmt::join(third_row, " "), extent));
  const auto values = std::as_bytes(std::span(field.values));
  const std::uint64_t size = values.size();
  file.write(std::as_bytes(std::span(&size, 1)));
  file.write(values);
  file.write("\n</AppendedData>\n</VTKFile>\n");
}

void write_ftle_npz(OutputFile& file, const FtleField& field) {
  const Grid& grid = field.grid;
  const NpzArchive::Shape shape{grid.shape[2], grid.shape[1], grid.shape[0]};
  const bool is_turned = grid.direction != identity_matrix;
  NpzArchive archive(file);
  for (std::size_t axis = 0, stride = 1; axis < 3; stride *= grid.shape[axis++]) {
    const std::size_t count = is_turned ? field.values.size() : grid.shape[axis];
    archive.add({"xyz"[axis]}, "f8", is_turned ? shape : NpzArchive::Shape{count},
                binary_array(count, [&](std::size_t i) {
                  return position_of_point(grid, is_turned ? i : i * stride)[axis];
                }));
  }
  archive.add("ftle", "f4", shape,
              binary_array(field.values.size(), [&](std::size_t i) { return field.values[i]; }));
  archive.finish();
}

}  // namespace detail

void write_ftle(const std::filesystem::path& path, const FtleField& field) {
  const detail::Format& format = detail::output_format(path, detail::FormatUse::ftle);
  detail::check_ftle(field);
  detail::OutputFile file(path);
  format.write_ftle(file, field);
  file.commit();
}

}  // namespace clabi
