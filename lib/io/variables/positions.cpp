#include "io/variables/positions.hpp"

#include <algorithm>
#include <cmath>

#include "io/fields/aligned_points.hpp"
#include "io/variables/packing.hpp"
#include "io/variables/roles.hpp"

namespace clabi::detail {
namespace {

void read_unpacked(VariableFile& file, const Variable& variable, const Slab& slab,
                   const NumberSink& sink) {
  Unpacker unpacker(file, variable, Unpacker::Range::ignored);
  file.read(variable, slab, std::nullopt, unpacker.before(sink));
}

/// Removes the jump at the date line from longitudes that do not already rise or fall throughout.
std::vector<double> unwrapped(const Variable& variable, std::vector<double> degrees) {
  if (!is_geographic(variable) || std::ranges::is_sorted(degrees) ||
      std::ranges::is_sorted(degrees, std::greater())) {
    return degrees;
  }
  for (std::size_t i = 1; i < degrees.size(); ++i) {
    degrees[i] -= 360 * std::round((degrees[i] - degrees[i - 1]) / 360);
  }
  return degrees;
}

}  // namespace

CoordinateArray coordinate_array(VariableFile& file, const Variable& variable, const Slab& slab) {
  CoordinateArray mesh{
      {quote(variable.name)}, slab.count, {}, [&file, &variable, slab](const NumberSink& sink) {
        read_unpacked(file, variable, slab, sink);
      }};
  for (std::size_t d = slab.count.size(); d-- > 0;) mesh.storage_order.push_back(d);
  return mesh;
}

std::vector<double> read_coordinates(VariableFile& file, const Variable& variable) {
  std::vector<double> coordinates;
  read_unpacked(file, variable, all_of(variable), copy_into(coordinates));
  return unwrapped(variable, std::move(coordinates));
}

std::pair<std::optional<std::size_t>, std::vector<double>> read_mesh_coordinates(
    VariableFile& file, const Variable& variable, const Slab& slab) {
  const CoordinateArray mesh = coordinate_array(file, variable, slab);
  CoordinateLine line = std::move(aligned_lines({&mesh, 1}).front());
  return {line.index, unwrapped(variable, std::move(line.values))};
}

}  // namespace clabi::detail
