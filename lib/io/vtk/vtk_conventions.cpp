#include "io/vtk/vtk_conventions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "clabi/error.hpp"
#include "io/fields/aligned_points.hpp"
#include "io/meshes/owned_points.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

constexpr std::string_view ghost_type = "vtkGhostType";
constexpr unsigned duplicate_bit = 1;
constexpr unsigned hidden_point_bit = 2;
constexpr unsigned refined_cell_bit = 8;
constexpr unsigned hidden_cell_bit = 32;

template <unsigned Bit>
bool has_bit(double flags) {
  return flags >= 0 && flags < 256 && (static_cast<unsigned>(flags) & Bit) != 0;
}

}  // namespace

std::optional<NumberType> sized_number_type(std::string_view name) {
  using enum NumberType::Sort;
  for (const std::size_t size : {1U, 2U, 4U, 8U}) {
    const std::string bits = std::to_string(8 * size);
    if (name == "int" + bits) return NumberType{signed_integer, size};
    if (name == "uint" + bits) return NumberType{unsigned_integer, size};
    if (name == "float" + bits && size >= 4) return NumberType{floating, size};
  }
  return std::nullopt;
}

void set_extent(Grid& grid, const Extent& extent) {
  Point first{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (extent[2 * axis] > extent[2 * axis + 1]) {
      throw InputError(failure("malformed_file", "the extent {} is empty",
                               fmt::to_string(fmt::join(extent, " "))));
    }
    grid.shape[axis] = static_cast<std::size_t>(extent[2 * axis + 1] - extent[2 * axis] + 1);
    first[axis] = static_cast<double>(extent[2 * axis]);
  }
  grid.origin = grid.position(first);
}

AxisSequence place_structured_points(FieldSource& source, const ReadOptions& options,
                                     const ReadNumbers& read_points) {
  const std::size_t count = sample_count(source.grid, Centering::points);
  const auto points = std::make_shared<OwnedPoints>(count);
  // Holding the points saves unpacking them three times, but a large grid may stay in its file.
  const bool holds = count * sizeof(Point) <= options.memory_limit.value_or(std::size_t{1} << 29U);
  if (holds) read_points(points->sink());
  try {
    Grid aligned = source.grid;
    const AxisSequence order = align_points(
        aligned, [&](const NumberSink& sink) { holds ? points->read(sink) : read_points(sink); });
    source.grid = std::move(aligned);
    return order;
  } catch (const InputError& error) {
    // A mesh can have what a grid's axes cannot, such as collapsed cells.
    const std::string code = error.message().code;
    if (code != "curvilinear_grid" && code != "invalid_coordinates") throw;
  }
  if (!holds) read_points(points->sink());
  source.blocks.push_back({CurvilinearGrid{source.grid.shape, points->view()}, {}, points});
  return {0, 1, 2};
}

void add_vtk_masks(FieldSource& source) {
  const std::string name(ghost_type);
  source.masks.push_back({"vtkValidPointMask", [](double valid) { return valid == 0; }, "is 0"});
  source.masks.push_back(
      {name, has_bit<hidden_point_bit>, "hides points", Centering::points, true});
  source.masks.push_back({name, has_bit<hidden_cell_bit>, "hides cells", Centering::cells, true});
  source.ghosts.push_back({name, has_bit<duplicate_bit | refined_cell_bit>, "", Centering::cells});
  source.ghosts.push_back(
      {"vtkGhostLevels", [](double level) { return level > 0; }, "", Centering::cells});
}

bool is_ghost(std::string_view name, double flag) {
  return name == ghost_type ? has_bit<duplicate_bit>(flag) : flag > 0;
}

}  // namespace clabi::detail
