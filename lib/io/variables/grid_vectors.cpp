#include "io/variables/grid_vectors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/coordinates/axis_names.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/vector_candidates.hpp"
#include "io/variables/roles.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Variables = std::vector<const Variable*>;

/// Variables by their names alone, for the code that chooses among arrays.
struct Catalogue : FieldSource {
  Catalogue() { grid.shape = {2, 2, 2}; }
  void read(std::size_t /*array*/, const NumberSink& /*sink*/) override {}

  void add(const Variable& variable, std::size_t components) {
    arrays.push_back({variable.name, components});
    variables.push_back(&variable);
  }

  Variables at(const std::vector<std::size_t>& indices) const {
    Variables found;
    for (const std::size_t index : indices) found.push_back(variables[index]);
    return found;
  }

  Variables variables;
};

/// Takes a file for polar if its lists of coordinates are, before the vectors' own grid is known.
AxisEvidence evidence_of_lists(const VariableFile& file) {
  std::vector<std::string> names;
  for (const Variable& variable : file.variables) {
    if (role_of(variable) == Role::x) return {};
    if (variable.dimensions.size() == 1) names.push_back(leaf_of(variable.name));
  }
  if (!polar_axes_among(names)) return {};
  return {.system = AxisEvidence::System::polar};
}

std::vector<Dimension> long_dimensions(const Variable& variable) {
  std::vector<Dimension> dimensions = variable.dimensions;
  std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.size == 1; });
  return dimensions;
}

std::string with_dimensions(const Variable& variable) {
  std::vector<std::string> names;
  for (const Dimension& dimension : variable.dimensions) {
    names.push_back(dimension.name.empty() ? std::to_string(dimension.size)
                                           : printable(leaf_of(dimension.name)));
  }
  return fmt::format("{} has the dimensions ({})", quote(variable.name), fmt::join(names, ", "));
}

void check_one_grid(const Variables& components) {
  for (const Variable* other : components) {
    const Variable& first = *components.front();
    if (share_grid(first, *other)) continue;
    const std::string evidence = with_dimensions(first) + " but " + with_dimensions(*other);
    if (first.dimensions.size() != other->dimensions.size()) {
      throw InputError(
          failure("components_mismatch", "{}; the components must lie on one grid", evidence));
    }
    const bool is_third = components.size() == 3 && share_grid(first, *components[1]);
    if (!is_third) throw InputError(staggered_components(evidence));
    throw InputError(phrase("{}, or name only the first two with {}",
                            staggered_components(evidence), Option{"vectors"}));
  }
}

/// Finds components by CF standard names, such as eastward_wind or sea_water_x_velocity. Of several
/// sets, it takes the one with the most dimensions.
Variables by_standard_names(const VariableFile& file) {
  const auto standard_name = [](const Variable& variable) {
    return lower_case(variable.attributes.text("standard_name"));
  };
  const auto partner = [&](const Variable& first, const std::vector<std::string>& names) {
    const Variable* found = nullptr;
    for (const Variable& variable : file.variables) {
      if (group_of(variable.name) != group_of(first.name) ||
          variable.dimensions.size() != first.dimensions.size() ||
          std::ranges::count(names, standard_name(variable)) == 0) {
        continue;
      }
      if (found == nullptr || (!share_grid(first, *found) && share_grid(first, variable))) {
        found = &variable;
      }
    }
    return found;
  };
  const Variable* first = nullptr;
  std::string second_name;
  for (const Variable& variable : file.variables) {
    std::string name = "_" + standard_name(variable);
    if (!name.ends_with("_wind") && !name.ends_with("_velocity")) continue;
    if (first != nullptr && long_dimensions(variable).size() <= long_dimensions(*first).size())
      continue;
    for (const auto& [x, y] : {std::pair{"_eastward_", "_northward_"}, std::pair{"_x_", "_y_"}}) {
      if (!contains(name, x)) continue;
      first = &variable;
      second_name = name.replace(name.find(x), std::string_view(x).size(), y).substr(1);
    }
  }
  const Variable* second = first != nullptr ? partner(*first, {second_name}) : nullptr;
  if (second == nullptr) return {};
  const Variable* third = partner(*first, {"upward_air_velocity", "upward_sea_water_velocity",
                                           "downward_air_velocity", "downward_sea_water_velocity"});
  return third != nullptr ? Variables{first, second, third} : Variables{first, second};
}

/// The sets of components among the variables, the likeliest first.
std::vector<Variables> component_sets(const Catalogue& scalars) {
  std::vector<Variables> sets;
  for (const auto& candidate : vector_candidates(scalars)) {
    Variables set = scalars.at(candidate);
    const std::size_t rank = set[0]->dimensions.size();
    if (set.back()->dimensions.size() != rank) set.pop_back();
    if (set.size() > 1 && set[1]->dimensions.size() == rank) sets.push_back(std::move(set));
  }
  return sets;
}

bool begins(const Variables& whole, const Variables& part) {
  return whole.size() >= part.size() && std::equal(part.begin(), part.end(), whole.begin());
}

/// The likeliest vectors that have at least `rank` dimensions besides that of their components.
Variables likeliest(const VariableFile& file, const std::vector<Variables>& sets,
                    std::size_t rank) {
  std::map<const Variable*, const Variables*> set_of;
  for (const Variables& set : sets) {
    for (const Variable* variable : set) set_of[variable] = &set;
  }
  Catalogue catalogue;
  catalogue.evidence = evidence_of_lists(file);
  for (const Variable& variable : file.variables) {
    const auto d = set_of.contains(&variable) ? std::nullopt : component_dimension(file, variable);
    if (variable.dimensions.size() < rank + (d ? 1 : 0) || contains(variable.name, "bnds") ||
        contains(variable.name, "bounds")) {
      continue;
    }
    catalogue.add(variable, d ? variable.dimensions[*d].size : 1);
  }
  for (const auto& candidate : vector_candidates(catalogue)) {
    const Variable* first = catalogue.variables[candidate.front()];
    if (candidate.size() == 1) return {first};
    if (set_of.contains(first)) return *set_of.at(first);
  }
  return {};
}

Variables largest_scalar(const VariableFile& file) {
  const auto largest = std::ranges::max_element(file.variables, {}, [](const Variable& variable) {
    return std::pair(role_of(variable) == Role::unknown, product_of(variable.shape()));
  });
  if (largest == file.variables.end() || largest->dimensions.empty()) {
    throw InputError(failure("no_vectors", "it holds no arrays of numbers on a grid"));
  }
  return {&*largest};
}

[[noreturn]] void refuse_complex(const std::string& name) {
  throw InputError(
      failure("complex_numbers",
              "{} holds complex numbers, which cannot be traced; save their real parts "
              "as a dataset of their own",
              quote(name)));
}

void refuse_named_complex(const VariableFile& file, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (file.find(name) != nullptr) continue;
    for (const std::string& complex : file.complex_names) {
      const std::string path = lower_case("/" + complex);
      if (path.ends_with(lower_case(name.starts_with('/') ? name : "/" + name)))
        refuse_complex(complex);
    }
  }
}

}  // namespace

GridVectors find_components(const VariableFile& file, const std::vector<std::string>& names) {
  refuse_named_complex(file, names);
  Catalogue scalars;
  for (const Variable& variable : file.variables) {
    if (!variable.dimensions.empty()) scalars.add(variable, 1);
  }
  scalars.evidence = evidence_of_lists(file);
  const std::vector<Variables> sets = component_sets(scalars);
  const Variables standard = by_standard_names(file);
  Variables found;
  if (names.size() == 1) {
    Catalogue arrays;
    for (const Variable* variable : scalars.variables) {
      const auto d = component_dimension(file, *variable);
      arrays.add(*variable, d ? variable->dimensions[*d].size : 1);
    }
    found = arrays.at({array_named(arrays, names.front())});
  } else if (!names.empty()) {
    found = scalars.at(choose_vectors(scalars, names));
  } else {
    found = likeliest(file, sets, 2);
    // Where both agree, their own names pair the components more surely.
    if (!standard.empty() && (found.size() < standard.size() || found[0] != standard[0]))
      found = standard;
    if (found.empty()) found = likeliest(file, sets, 1);
  }
  if (found.empty()) {
    // A plane of x and z may have only u and w.
    scalars.grid.shape = {1, 1, 1};
    const std::vector<Variables> in_plane = component_sets(scalars);
    if (in_plane.empty() && !file.complex_names.empty()) refuse_complex(file.complex_names.front());
    if (in_plane.empty()) return {largest_scalar(file)};
    found = in_plane.front();
  }
  if (found.size() == 1) return {found, component_dimension(file, *found.front()), true};
  const auto begins_with_found = [&](const Variables& set) { return begins(set, found); };
  return {found, std::nullopt,
          begins_with_found(standard) || std::ranges::any_of(sets, begins_with_found)};
}

GridVectors find_grid_vectors(const VariableFile& file, const std::vector<std::string>& names) {
  GridVectors vectors = find_components(file, names);
  check_one_grid(vectors.variables);
  return vectors;
}

bool share_grid(const Variable& one, const Variable& other) {
  auto first = long_dimensions(one);
  auto second = long_dimensions(other);
  if (std::ranges::equal(first, second, is_same)) return true;
  std::ranges::sort(first, {}, &Dimension::name);
  std::ranges::sort(second, {}, &Dimension::name);
  return !first.empty() && !first.front().name.empty() &&
         std::ranges::equal(first, second, is_same);
}

void follow_component_labels(VariableFile& file, const GridVectors& vectors, FieldSource& source) {
  if (!vectors.component_dimension) return;
  const Variable& variable = *vectors.variables.front();
  const std::vector<std::string> labels =
      file.labels_along(variable.dimensions[*vectors.component_dimension]);
  if (labels.empty()) return;
  source.evidence.component_labels = labels;
  std::vector<std::string> quoted;
  for (const std::string& label : labels) quoted.push_back(quote(label));
  const std::string labelled = fmt::format("the components of {} are labelled {}",
                                           quote(variable.name), fmt::join(quoted, ", "));
  // A bare x would be taken for a coordinate.
  for (const char* prefix : {"", "velocity_"}) {
    Catalogue components;
    for (const std::string& label : labels) components.arrays.push_back({prefix + label, 1});
    const auto sets = vector_candidates(components);
    if (sets.empty()) continue;
    if (sets.front().size() < labels.size()) {
      throw InputError(failure(
          "components_mismatch",
          "{}, which are not those of one vector; save each as a variable of its own", labelled));
    }
    for (std::size_t axis = 0; axis < labels.size(); ++axis)
      source.component_order[sets.front()[axis]] = axis;
    return;
  }
  source.say(warning("component_order_guessed", "{}, and are taken for x, y and z in that order",
                     labelled));
}

}  // namespace clabi::detail
