#include "io/variables/positions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/fields/aligned_points.hpp"
#include "io/fields/refusals.hpp"
#include "io/variables/packing.hpp"
#include "io/variables/roles.hpp"

namespace clabi::detail {
namespace {

void read_unpacked(VariableFile& file, const Variable& variable, const Slab& slab,
                   const NumberSink& sink) {
  Unpacker unpacker(file, variable, Unpacker::Range::ignored);
  file.read(variable, slab, std::nullopt, unpacker.before(sink));
}

/// Only if that is all that keeps them from rising or falling throughout.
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

std::vector<double> read_coordinates(VariableFile& file, const Variable& variable) {
  std::vector<double> coordinates;
  read_unpacked(file, variable, all_of(variable), copy_into(coordinates));
  return unwrapped(variable, std::move(coordinates));
}

std::pair<std::optional<std::size_t>, std::vector<double>> read_mesh_coordinates(
    VariableFile& file, const Variable& variable, const Slab& slab) {
  const std::size_t rank = slab.count.size();
  std::vector<double> longest;
  std::size_t along = 0;
  double reach = -1;
  for (std::size_t d = 0; d < rank; ++d) {
    Slab edge{slab.start, Sizes(rank, 1)};
    edge.count[d] = slab.count[d];
    std::vector<double> values;
    read_unpacked(file, variable, edge, copy_into(values));
    const double length = std::abs(values.back() - values.front());
    if (d > 0 && !(length > reach)) continue;
    std::tie(longest, along, reach) = std::tuple(std::move(values), d, length);
  }
  const double slack = slack_along(longest);
  const std::size_t stride = product_of(std::span(slab.count).subspan(along + 1));
  read_unpacked(file, variable, slab, [&](std::size_t index, std::span<const double> numbers) {
    for (const double number : numbers) {
      const double expected = longest[index++ / stride % longest.size()];
      if (std::abs(number - expected) <= slack) continue;
      throw InputError(
          curvilinear_grid(fmt::format("{} has {:g} where a grid along the axes would have {:g}",
                                       quote(variable.name), number, expected)));
    }
  });
  if (reach == 0) return {};
  return {along, unwrapped(variable, std::move(longest))};
}

}  // namespace clabi::detail
