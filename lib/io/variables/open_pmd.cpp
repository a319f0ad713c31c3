#include "io/variables/open_pmd.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The attributes of a variable's mesh record: its own for a scalar, and its group's for a
/// component. Null if it has no record.
const VariableAttributes* mesh_record(const VariableFile& file, const Variable& variable) {
  if (variable.attributes.contains("axisLabels")) return &variable.attributes;
  const std::string group = group_of(variable.name);
  const auto found = file.groups.find(group.substr(0, group.size() - 1));
  const bool is_record = found != file.groups.end() && found->second.contains("axisLabels");
  return is_record ? &found->second : nullptr;
}

/// Orders a list with an item for each axis as the dimensions are stored. Fortran lists them the
/// other way round. The result is empty if the list has another length than `rank`.
template <class Item>
std::vector<Item> in_stored_order(std::vector<Item> items, const VariableAttributes& record,
                                  std::size_t rank) {
  if (record.text("dataOrder") == "F") std::ranges::reverse(items);
  if (items.size() != rank) items.clear();
  return items;
}

/// A component with one value throughout is stored as a group, and so is not among the variables.
void warn_of_constant_components(const VariableFile& file, const Variable& first,
                                 FieldSource& source) {
  for (const char* axis : {"x", "y", "z"}) {
    const auto group = file.groups.find(group_of(first.name) + axis);
    if (group == file.groups.end()) continue;
    for (const double value : group->second.numbers("value")) {
      if (value == 0) continue;
      source.say(warning("constant_component",
                         "{} is the constant {:g}, which is not read; save it as a dataset",
                         quote(group->first), value));
    }
  }
}

}  // namespace

bool is_open_pmd(const VariableFile& file, const Variable& variable) {
  return mesh_record(file, variable) != nullptr;
}

void declare_open_pmd(VariableFile& file, const ReadOptions& options) {
  for (Variable& variable : file.variables) {
    const VariableAttributes* record = mesh_record(file, variable);
    if (record == nullptr) continue;
    if (variable.attributes.contains("unitSI"))
      variable.attributes.try_emplace("scale_factor", variable.attributes.at("unitSI"));
    if (options.axis_order) continue;
    const std::vector<std::string> labels =
        in_stored_order(record->at("axisLabels").texts, *record, variable.dimensions.size());
    for (std::size_t d = 0; d < labels.size(); ++d)
      variable.dimensions[d].name = trimmed(labels[d]);
  }
}

void check_open_pmd_geometry(const VariableFile& file, const Variable& variable) {
  const VariableAttributes* record = mesh_record(file, variable);
  if (record == nullptr || record->text("geometry") != "thetaMode") return;
  throw InputError(failure("curved_coordinates",
                           "its openPMD geometry is thetaMode, which holds the modes of a "
                           "cylindrical field; sum them on a grid, as openPMD-viewer's get_field "
                           "does, and save that"));
}

bool place_open_pmd(const VariableFile& file, const GridVectors& vectors,
                    const std::vector<GridDimension>& dimensions, FieldSource& source) {
  const Variable& first = *vectors.variables.front();
  const VariableAttributes* record = mesh_record(file, first);
  if (record == nullptr) return false;
  const std::size_t rank = dimensions.size();
  const auto per_axis = [&](const VariableAttributes& owner, const char* key, double usual) {
    std::vector<double> numbers = owner.numbers(key);
    if (numbers.size() == 1) numbers.resize(rank, numbers.front());
    numbers = in_stored_order(std::move(numbers), *record, rank);
    numbers.resize(rank, usual);
    return numbers;
  };
  if (record->numbers("gridSpacing").size() != rank) return false;
  // `position` is where a component lies within its cell. On a Yee grid, each has its own.
  std::vector<double> within(rank);
  for (const Variable* component : vectors.variables) {
    const std::vector<double> position = per_axis(component->attributes, "position", 0);
    for (std::size_t d = 0; d < rank; ++d) within[d] += position[d];
    if (position == per_axis(first.attributes, "position", 0)) continue;
    source.say(warning("staggered_components",
                       "the components of {} are staggered within their cells, but are traced as "
                       "if all lay at their mean position; average each onto the cells' centres",
                       quote(group_of(first.name))));
  }
  const std::vector<double> spacing = per_axis(*record, "gridSpacing", 1);
  const std::vector<double> offset = per_axis(*record, "gridGlobalOffset", 0);
  const std::vector<double> metres = per_axis(*record, "gridUnitSI", 1);
  for (std::size_t d = 0; d < rank; ++d) {
    if (!is_spatial(dimensions[d].role)) continue;
    const auto axis = static_cast<std::size_t>(dimensions[d].role);
    const double cells = static_cast<double>(dimensions[d].index.value_or(0)) +
                         within[d] / static_cast<double>(vectors.variables.size());
    source.grid.spacing[axis] = spacing[d] * metres[d];
    source.grid.origin[axis] = (offset[d] + cells * spacing[d]) * metres[d];
  }
  if (record->contains("gridUnitSI")) source.unit = "m";
  warn_of_constant_components(file, first, source);
  return true;
}

}  // namespace clabi::detail
