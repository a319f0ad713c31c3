#include "io/fields/refusals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/bytes/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::string_view polar = "polar (cylindrical or spherical)";
constexpr std::string_view how_to_resample =
    "clabi does not read such a grid from this kind of file, so save it with Cartesian positions "
    "and vectors as .vts or .vtu, or resample it with ParaView's Resample To Image";

}  // namespace

Message unsupported_dataset(std::string_view kind) {
  return failure("unsupported_dataset",
                 "the dataset is {}, which clabi does not read in this format; open it in "
                 "ParaView, and save it as .vtu or .vtm",
                 quote(kind));
}

Message curvilinear_grid(std::string_view evidence) {
  return failure("curvilinear_grid", "the grid is curvilinear: {}; {}", evidence, how_to_resample);
}

Message unstructured_grid(std::string_view evidence) {
  return failure("unstructured_grid", "the grid is unstructured: {}; {}", evidence,
                 how_to_resample);
}

Message staggered_components(std::string_view evidence) {
  return failure("staggered_components",
                 "the components are staggered: {}; average each onto the cells' centres, as "
                 "(u[..., 1:] + u[..., :-1]) / 2 does for u, and save them on that one grid",
                 evidence);
}

Message curved_coordinates(std::string_view system, std::string_view evidence) {
  return failure(
      "curved_coordinates",
      "the grid has {} coordinates: {}; clabi traces Cartesian ones, so convert the positions and "
      "the vectors to x, y and z, and resample them with ParaView's Resample To Image or SciPy's "
      "RegularGridInterpolator",
      system, evidence);
}

std::string_view curved_system_in(std::string_view declaration) {
  const std::string text = lower_case(declaration);
  // Map projections have these words in their names too.
  if (contains(text, "stereo") || contains(text, "equidistant") || contains(text, "mercator"))
    return {};
  for (const std::string_view system : {"spherical", "cylindrical"}) {
    if (contains(text, system)) return system;
  }
  return contains(text, "polar") ? polar : "";
}

std::string_view curved_system_of(const std::vector<std::string>& axes) {
  const auto count = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count_if(axes, [&](const std::string& axis) {
      return std::ranges::count(names, lower_case(split(axis, " [(").front())) > 0;
    });
  };
  // By itself, theta may be a level of potential temperature.
  const auto angles = count({"theta", "phi", "azimuth", "colatitude", "elevation", "angle"});
  const bool has_radius = count({"r", "radius", "radial", "rad", "rho", "range"}) > 0;
  const auto geographic = count({"lat", "latitude", "lon", "longitude"});
  if (angles > 1 || (has_radius && geographic > 1 && count({"rho"}) == 0)) return "spherical";
  if (!has_radius) return {};
  if (count({"z", "height", "axial"}) > 0) return "cylindrical";
  return angles > 0 ? polar : "";
}

void refuse_curved_axes(const std::vector<std::string>& axes) {
  const std::string_view system = curved_system_of(axes);
  if (system.empty()) return;
  std::vector<std::string> names;
  for (const std::string& axis : std::span(axes).first(std::min<std::size_t>(axes.size(), 8))) {
    names.push_back(quote(axis));
  }
  throw InputError(
      curved_coordinates(system, fmt::format("its axes are {}", fmt::join(names, ", "))));
}

bool declares_system(std::string_view key) {
  const std::string name = lower_case(key);
  return name.starts_with("coord") || name.starts_with("geom") || name == "grid_type" ||
         name == "gridtype";
}

void refuse_declared_system(std::string_view key, std::string_view declaration) {
  const std::string_view system = curved_system_in(declaration);
  if (system.empty()) return;
  throw InputError(
      curved_coordinates(system, fmt::format("{} is {}", quote(key), quote(trimmed(declaration)))));
}

}  // namespace clabi::detail
