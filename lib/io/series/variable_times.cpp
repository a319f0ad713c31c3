#include "io/series/variable_times.hpp"

#include <algorithm>

#include "io/tables/column_names.hpp"
#include "io/variables/positions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Ranks how surely a variable holds times, from 0 for one that does not.
int time_merit(const Variable& variable) {
  const VariableAttributes& attributes = variable.attributes;
  const std::string standard = attributes.text("standard_name");
  if (standard == "forecast_reference_time") return 1;
  if (standard == "time" || lower_case(attributes.text("axis")) == "t") return 4;
  if (contains(attributes.text("units"), " since ")) return 3;
  return is_time_value(leaf_of(variable.name)) || standard == "forecast_period" ? 2 : 0;
}

/// Gives the likeliest variable of times that has one value for each along a dimension.
const Variable* times_along(const VariableFile& file, const Dimension& dimension) {
  const Variable* best = nullptr;
  const auto merit = [&](const Variable* variable) {
    return variable == nullptr ? 0
                               : time_merit(*variable) * (variable->name == dimension.name ? 5 : 1);
  };
  for (const Variable& variable : file.variables) {
    const auto is_it = [&](const Dimension& own) {
      return is_same(own, dimension) || (!file.is_netcdf && own.size == dimension.size);
    };
    const bool fits = product_of(variable.shape()) == dimension.size &&
                      (dimension.size == 1 || std::ranges::any_of(variable.dimensions, is_it));
    if (fits && merit(&variable) > merit(best)) best = &variable;
  }
  return best;
}

std::vector<double> time_in_attributes(const VariableFile& file, const Variable& vectors) {
  std::vector<const VariableAttributes*> holders{&vectors.attributes};
  for (const auto& [group, attributes] : file.groups) {
    if (group.empty() || vectors.name.starts_with(group + "/")) holders.push_back(&attributes);
  }
  for (const VariableAttributes* attributes : holders) {
    for (const auto& [key, value] : *attributes) {
      if (is_time_value(key) && value.numbers.size() == 1) return value.numbers;
    }
  }
  return {};
}

}  // namespace

SourceTimes variable_times(VariableFile& file, const Variable& vectors,
                           const std::vector<GridDimension>& dimensions) {
  const GridDimension* time = nullptr;
  const auto merit = [&](const GridDimension* d) {
    if (d == nullptr || is_spatial(d->role) || d->size == 1) return 0;
    if (times_along(file, *d) != nullptr) return 3;
    const bool is_named_so = is_time(d->label) || contains(lower_case(d->label), "time");
    // Plain HDF5 names no dimension, and one that is not in space is most likely time.
    return is_named_so ? 2 : d->name.empty() ? 1 : 0;
  };
  for (const GridDimension& d : dimensions) {
    if (merit(&d) > merit(time)) time = &d;
  }
  SourceTimes times;
  if (time != nullptr) times = {time->label, time->size};
  if (const Variable* values =
          times_along(file, {time != nullptr ? time->name : "", times.count})) {
    times.values = read_coordinates(file, *values);
    times.unit = unit_of(values);
    times.calendar = lower_case(values->attributes.text("calendar"));
  } else if (time == nullptr) {
    times.values = time_in_attributes(file, vectors);
  }
  return times;
}

}  // namespace clabi::detail
