#include "io/variables/polar_dimensions.hpp"

#include <algorithm>

#include "io/coordinates/axis_names.hpp"
#include "io/variables/positions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Says whether a variable could list the centres or the edges along a dimension that has no role.
bool lists_bare_dimension(const Variable& variable, const std::vector<GridDimension>& dimensions) {
  if (variable.dimensions.empty()) return false;
  const Dimension& list = *std::ranges::max_element(variable.dimensions, {}, &Dimension::size);
  return product_of(variable.shape()) == list.size &&
         std::ranges::any_of(dimensions, [&](const GridDimension& d) {
           const bool has_edges = d.name.empty() && list.size == d.size + 1;
           // The count of thetas may be called nt, as that of times is.
           const bool is_open = d.role == Role::unknown || d.label == "nt";
           return d.position == nullptr && is_open && d.size > 1 && (is_same(d, list) || has_edges);
         });
}

/// A density or a potential may be called rho or phi too, but varies along several dimensions.
bool is_meshgrid(VariableFile& file, const Variable& variable) {
  try {
    return read_mesh_coordinates(file, variable, all_of(variable)).first.has_value();
  } catch (const InputError&) {
    return false;
  }
}

/// Gives the variables that could be polar coordinates of dimensions that have none.
std::vector<const Variable*> polar_variables(VariableFile& file,
                                             const std::vector<GridDimension>& dimensions) {
  std::vector<const Variable*> found;
  std::vector<const Variable*> meshes;
  std::vector<std::string> names;
  const auto is_bare = [](const GridDimension& d) {
    return d.position == nullptr && d.role == Role::unknown;
  };
  bool has_x_or_y = false;
  for (const Variable& variable : file.variables) {
    if (lists_bare_dimension(variable, dimensions)) {
      found.push_back(&variable);
    } else if (variable.dimensions.size() > 1) {
      has_x_or_y = has_x_or_y || role_of(variable) <= Role::y;
      if (axis_kind(leaf_of(variable.name)) == AxisKind::none) continue;
      meshes.push_back(&variable);
      names.push_back(leaf_of(variable.name));
    }
  }
  const auto is_polar_list = [](const Variable* list) {
    return axis_kind(leaf_of(list->name)) != AxisKind::none;
  };
  if (has_x_or_y || std::ranges::any_of(found, is_polar_list) ||
      std::ranges::count_if(dimensions, is_bare) < 2 || !polar_axes_among(names)) {
    return found;
  }
  std::erase_if(meshes, [&](const Variable* mesh) { return !is_meshgrid(file, *mesh); });
  return meshes;
}

}  // namespace

void take_declarations(const VariableFile& file, const Variable& vectors, AxisEvidence& evidence) {
  const auto take = [&](const VariableAttributes& attributes) {
    for (const auto& attribute : attributes) {
      const std::string& key = attribute.first;
      if (declares_system(key)) take_declaration(evidence, attributes.text(key));
    }
  };
  for (const auto& [group, attributes] : file.groups) {
    if (group.empty() || vectors.name.starts_with(group + "/")) take(attributes);
  }
  take(vectors.attributes);
}

void take_polar_dimensions(VariableFile& file, std::vector<GridDimension>& dimensions,
                           std::map<Role, std::vector<const Variable*>>& positions,
                           AxisEvidence& evidence) {
  std::vector<std::string> names;
  for (const GridDimension& d : dimensions) names.push_back(d.label);
  const std::vector<const Variable*> variables = polar_variables(file, dimensions);
  for (const Variable* variable : variables) names.push_back(leaf_of(variable->name));
  // A density is often named rho, but a radius seldom has x and y beside it.
  const auto has = [&](const char* name) {
    return std::ranges::count(names, name, lower_case) > 0;
  };
  const std::optional<NamedAxes> axes = polar_axes_among(names);
  if (!axes || (has("x") && has("y"))) return;
  for (GridDimension& d : dimensions) d.role = is_spatial(d.role) ? Role::unknown : d.role;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto role = static_cast<Role>(axis);
    positions[role].clear();
    const std::optional<std::size_t> place = (*axes)[axis];
    if (!place) continue;
    evidence.names[axis] = names[*place];
    if (*place < dimensions.size()) dimensions[*place].role = role;
    for (const Variable* variable : variables) {
      if (axis_kind(leaf_of(variable->name)) == axis_kind(names[*place]))
        positions[role].push_back(variable);
    }
  }
}

}  // namespace clabi::detail
