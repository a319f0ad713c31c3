#include "field/lines/legend.hpp"

#include <fmt/format.h>

#include "field/lines/quantities.hpp"
#include "field/storage.hpp"

namespace clabi::detail {

Legend legend_of(const std::optional<VectorField>& field) {
  Legend legend;
  if (!field) return legend;
  const FieldData& data = FieldAccess::data(*field);
  const UnitNames& names = data.unit_names;
  legend.axis_units = names.axes;
  legend.units = names.arrays;
  legend.is_map = data.coordinate_system == Coordinates::lonlat;
  if (legend.is_map) {
    legend.axes = {"lon", "lat", "level"};
    legend.axis_units = {"degrees_east", "degrees_north", names.axes[2]};
  }
  const auto set = [&](std::string_view name, const std::string& unit) {
    const QuantityInfo& info = *find_quantity(name);
    legend.units[std::string(info.name)] = legend.units[std::string(info.array_name)] = unit;
  };
  const bool has_one_length = names.axes[0] == names.axes[1] && names.axes[0] == names.axes[2];
  set("arc_length", legend.is_map ? "degree" : has_one_length ? names.axes[0] : "");
  set("speed", names.speed);
  set("velocity", names.speed);
  const double seconds = data.seconds.value_or(0);
  const std::string time = seconds == 1 ? "s" : seconds > 0 ? fmt::format("{:g} s", seconds) : "";
  set("time", time);
  legend.units[std::string(release_time_name)] = time;
  set("vorticity", seconds == 1 ? "1/s" : "");
  legend.units["ftle"] = legend.units["vorticity"];
  return legend;
}

}  // namespace clabi::detail
