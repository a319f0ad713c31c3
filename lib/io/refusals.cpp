#include "io/refusals.hpp"

#include <fmt/format.h>

#include "io/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::string_view how_to_resample =
    "clabi traces uniform and rectilinear grids, so resample it with ParaView's Resample To Image "
    "or PyVista's ImageData.sample, and save it as .vti";

}  // namespace

std::string unsupported_dataset(std::string_view kind) {
  const std::string name = lower_case(kind);
  if (contains(name, "unstructured") || contains(name, "polydata")) {
    return fmt::format("the dataset is {}, an unstructured {}; {}", quote(kind),
                       contains(name, "polydata") ? "surface or set of points" : "grid",
                       how_to_resample);
  }
  if (contains(name, "multi") || contains(name, "collection") || contains(name, "partitioned")) {
    return fmt::format(
        "the dataset is {}, a set of several; name the file of one of them, or join them with "
        "ParaView's Resample To Image",
        quote(kind));
  }
  return fmt::format("the dataset is {}; {}", quote(kind), how_to_resample);
}

std::string curvilinear_grid(std::string_view evidence) {
  return fmt::format("the grid is curvilinear: {}; {}", evidence, how_to_resample);
}

std::string staggered_components(std::string_view evidence) {
  return fmt::format(
      "the components are staggered: {}; average each onto the cells' centres, as "
      "(u[..., 1:] + u[..., :-1]) / 2 does for u, and save them on that one grid",
      evidence);
}

std::string curved_coordinates(std::string_view system, std::string_view evidence) {
  return fmt::format(
      "the grid has {} coordinates: {}; clabi traces Cartesian ones, so convert the positions and "
      "the vectors to x, y and z, and resample them with ParaView's Resample To Image or SciPy's "
      "RegularGridInterpolator",
      system, evidence);
}

std::string_view curved_system_in(std::string_view declaration) {
  const std::string text = lower_case(declaration);
  for (const std::string_view system : {"spherical", "cylindrical", "polar"}) {
    if (contains(text, system)) return system;
  }
  return {};
}

}  // namespace clabi::detail
