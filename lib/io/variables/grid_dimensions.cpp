#include "io/variables/grid_dimensions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/variables/auxiliary_lists.hpp"
#include "io/variables/open_pmd.hpp"
#include "io/variables/polar_dimensions.hpp"
#include "io/variables/positions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::array spatial_roles{Role::x, Role::y, Role::z};

char letter_of(Role role) { return "xyz"[static_cast<std::size_t>(role)]; }

/// The dimension of a list of coordinates. MATLAB saves a list as a matrix with one column.
std::optional<Dimension> sole_dimension(const Variable& variable) {
  const auto& all = variable.dimensions;
  if (all.empty()) return std::nullopt;
  const auto longest = std::ranges::max_element(all, {}, &Dimension::size);
  return product_of(variable.shape()) == longest->size ? std::optional(*longest) : std::nullopt;
}

class DimensionFinder {
 public:
  DimensionFinder(VariableFile& file, const GridVectors& vectors, const ReadOptions& options,
                  FieldSource& source)
      : file_(file),
        first_(*vectors.variables.front()),
        options_(options),
        source_(source),
        auxiliary_(auxiliary_coordinates(file, first_)) {
    for (std::size_t d = 0; d < first_.dimensions.size(); ++d) {
      if (d != vectors.component_dimension) add(first_.dimensions[d], d);
    }
    check_selection(options, source);
    for (const Variable& variable : file.variables) {
      const Role role = role_of(variable);
      if (role != Role::unknown && std::ranges::count(vectors.variables, &variable) == 0) {
        positions_[role].push_back(&variable);
      }
    }
    // The coordinates that the vectors name come first, and then those in their own group.
    for (auto& [role, variables] : positions_) {
      std::stable_partition(variables.begin(), variables.end(), [&](const Variable* variable) {
        return group_of(variable->name) == group_of(first_.name);
      });
      std::stable_partition(variables.begin(), variables.end(), [&](const Variable* variable) {
        return std::ranges::count(auxiliary_, variable) > 0;
      });
    }
  }

  std::vector<GridDimension> find() {
    take_polar_dimensions(file_, all_, positions_, source_.evidence);
    take_lists_on_named_dimensions();
    for (GridDimension& d : all_) take_auxiliary_list(file_, auxiliary_, d, source_);
    drop_repeated_roles();
    if (!is_open_pmd(file_, first_)) {
      for (const Role role : spatial_roles) take_mesh(role);
    }
    place_the_rest();
    for (const Variable* variable : auxiliary_) take_auxiliary_mesh(*variable);
    for (GridDimension& d : all_) {
      if (!is_spatial(d.role)) d.index = index_or_first(options_, d.label, d.size, source_);
      if (!is_spatial(d.role) || d.position == nullptr || !d.coordinates.empty()) continue;
      d.coordinates = read_coordinates(file_, *d.position);
      if (d.coordinates.size() == d.size + 1) take_as_edges(d);
    }
    return std::move(all_);
  }

 private:
  void add(const Dimension& dimension, std::size_t place) {
    std::string label = leaf_of(dimension.name);
    if (label.empty() || source_.dimensions.contains(label)) label = fmt::format("dim{}", place);
    if (dimension.size == 0) {
      throw InputError(
          failure("no_values", "{} has no values along {}", quote(first_.name), quote(label)));
    }
    source_.dimensions[label] = dimension.size;
    if (is_complex_pair(dimension) && !selected_index(options_, label, dimension.size)) {
      source_.say(
          warning("complex_numbers",
                  "{} holds complex numbers, and only their real parts are traced; {} takes "
                  "the imaginary ones",
                  quote(first_.name), Option{"select", "1", label}));
    }
    all_.push_back({dimension,
                    label,
                    role_of(file_, dimension),
                    own_variable(file_, dimension),
                    {},
                    selected_index(options_, label, dimension.size)});
  }

  GridDimension* with_role(Role role) {
    const auto found = std::ranges::find(all_, role, &GridDimension::role);
    return found == all_.end() ? nullptr : &*found;
  }

  /// The first list of coordinates for a role that passes a test of its dimension.
  template <class Test>
  const Variable* list_for(Role role, const Test& suits) {
    for (const Variable* variable : positions_[role]) {
      const std::optional<Dimension> dimension = sole_dimension(*variable);
      if (dimension && suits(*dimension)) return variable;
    }
    return nullptr;
  }

  void take_lists_on_named_dimensions() {
    for (GridDimension& d : all_) {
      if (d.name.empty() || d.role == Role::other) continue;
      const auto on_it = [&](const Dimension& other) { return other.name == d.name; };
      if (d.role == Role::unknown && d.size > 1 && list_for(Role::x, on_it) != nullptr &&
          list_for(Role::y, on_it) != nullptr) {
        throw InputError(
            unstructured_grid(fmt::format("its points are one list along {}", quote(d.label))));
      }
      for (const Role role : {Role::x, Role::y, Role::z, Role::other}) {
        const Variable* list = list_for(role, on_it);
        if (list == nullptr || (d.role != role && d.role != Role::unknown)) continue;
        d.role = role;
        if (d.position == nullptr || is_index(*d.position)) d.position = list;
      }
    }
  }

  /// Takes coordinates for every point that the `coordinates` attribute names, whatever they are
  /// called, if they run along a dimension that has none.
  void take_auxiliary_mesh(const Variable& variable) {
    const std::vector<GridDimension*> ours = ours_in(variable);
    const auto is_bare = [](const GridDimension* d) {
      return is_spatial(d->role) && d->position == nullptr;
    };
    if (ours.size() < 2 || role_of(variable) != Role::unknown ||
        std::ranges::none_of(ours, is_bare)) {
      return;
    }
    try {
      auto [along, coordinates] = read_mesh_coordinates(file_, variable, slab_in(variable, ours));
      if (!along || !is_bare(ours[*along])) return;
      ours[*along]->position = &variable;
      ours[*along]->coordinates = std::move(coordinates);
    } catch (const InputError& error) {
      // The variable may hold a depth or a time, so it is no ground to refuse the file.
      source_.say(warning("coordinates_ignored", "the coordinates in {} are not used: {}",
                          quote(variable.name), error.message()));
    }
  }

  /// Of two dimensions with one role, the later keeps it, unless it has only one value.
  void drop_repeated_roles() {
    for (GridDimension& d : all_) {
      GridDimension* earlier = with_role(d.role);
      if (!is_spatial(d.role) || earlier == &d) continue;
      GridDimension& loser = d.size == 1 ? d : *earlier;
      loser.role = loser.size == 1 ? Role::other : Role::unknown;
    }
  }

  /// The grid's dimension for each of a variable's. Empty if the variable has any other.
  std::vector<GridDimension*> ours_in(const Variable& variable) {
    std::vector<GridDimension*> found;
    if (variable.dimensions.size() > all_.size()) return {};
    auto place = all_.end() - static_cast<std::ptrdiff_t>(variable.dimensions.size());
    for (const Dimension& dimension : variable.dimensions) {
      const auto named = std::ranges::find(all_, dimension.name, &Dimension::name);
      const auto match = dimension.name.empty() || named == all_.end() ? place : named;
      if (!is_same(*match, dimension)) return {};
      found.push_back(&*match);
      ++place;
    }
    return found;
  }

  /// The part of a variable of coordinates that belongs to the selected time or member.
  static Slab slab_in(const Variable& variable, const std::vector<GridDimension*>& ours) {
    Slab slab = all_of(variable);
    for (std::size_t d = 0; d < ours.size(); ++d) {
      if (ours[d]->role != Role::other) continue;
      slab.start[d] = ours[d]->index.value_or(0);
      slab.count[d] = 1;
    }
    return slab;
  }

  /// Takes an axis from coordinates for every point, as numpy.meshgrid makes them and as
  /// curvilinear grids have.
  void take_mesh(Role role) {
    GridDimension* known = with_role(role);
    if (known != nullptr && known->position != nullptr && !is_index(*known->position)) return;
    if (role == Role::z && known != nullptr && known->position != nullptr) return;
    for (const Variable* variable : positions_[role]) {
      const std::vector<GridDimension*> ours = ours_in(*variable);
      const Slab slab = slab_in(*variable, ours);
      // Over a plane, z is more likely a height than a coordinate.
      const auto rank = std::ranges::count_if(slab.count, [](std::size_t n) { return n > 1; });
      const bool may_be_height = role == Role::z && source_.evidence.names[2].empty();
      if (ours.empty() || rank < (may_be_height ? 3 : 2)) continue;
      auto [along, coordinates] = read_mesh_coordinates(file_, *variable, slab);
      if (!along) return;
      if (known != nullptr) known->role = Role::unknown;
      GridDimension& d = *ours[*along];
      d.role = role;
      d.position = variable;
      d.coordinates = std::move(coordinates);
      return;
    }
  }

  /// Plain HDF5 may have scales that were never attached.
  bool is_unattached(const Dimension& list) const {
    return list.name.empty() ||
           (!file_.is_netcdf && std::ranges::count(all_, list.name, &Dimension::name) == 0);
  }

  const Variable* list_of_length(Role role, std::size_t size) {
    for (const std::size_t length : {size, size + 1}) {
      const Variable* list = list_for(role, [&](const Dimension& dimension) {
        return is_unattached(dimension) && dimension.size == length;
      });
      if (list != nullptr) return list;
    }
    return nullptr;
  }

  bool has_list(Role role) {
    return list_for(role, [&](const Dimension& d) { return is_unattached(d) && d.size > 1; }) !=
           nullptr;
  }

  /// The dimensions of unknown role that are taken for space. The rest get the role `other`.
  std::vector<GridDimension*> open_dimensions(const std::vector<Role>& free) {
    std::vector<GridDimension*> open;
    for (GridDimension& d : all_) {
      if (d.role == Role::unknown) open.push_back(&d);
    }
    const auto listed = static_cast<std::size_t>(
        std::ranges::count_if(free, [&](Role role) { return has_list(role); }));
    const auto set_aside = [&](std::size_t room, const auto& test) {
      for (auto d = open.begin(); d != open.end() && open.size() > room;) {
        if (test(**d)) (*d)->role = Role::other;
        d = (*d)->role == Role::other ? open.erase(d) : d + 1;
      }
    };
    const std::size_t room = free.size();
    set_aside(room, [](const GridDimension& d) { return d.size == 1; });
    set_aside(room, [](const GridDimension& d) { return d.index.has_value(); });
    set_aside(room, [](const GridDimension&) { return true; });
    if (listed == 2) set_aside(2, [](const GridDimension& d) { return d.size == 1; });
    set_aside(std::max<std::size_t>(listed, 2), [&](const GridDimension& d) {
      return &d == &all_.front() && (d.index || list_of_length(Role::other, d.size) != nullptr);
    });
    return open;
  }

  /// Gives the remaining dimensions roles by the lengths of lists such as x and y, or else by
  /// order.
  void place_the_rest() {
    std::vector<Role> roles(spatial_roles.begin(), spatial_roles.end());
    std::erase_if(roles, [&](Role role) { return with_role(role) != nullptr; });
    const std::vector<GridDimension*> open = open_dimensions(roles);
    if (open.empty()) return;
    std::stable_partition(roles.begin(), roles.end(), [&](Role role) { return has_list(role); });
    roles.resize(open.size());
    std::ranges::sort(roles);
    const auto misfit = [&](const std::vector<Role>& order) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < open.size(); ++i) {
        if (open[i]->name.empty() && has_list(order[i]) &&
            list_of_length(order[i], open[i]->size) == nullptr) {
          return i;
        }
      }
      return std::nullopt;
    };
    // The best has the most lists of just the right length, and among equals x runs fastest.
    std::vector<Role> best = roles;
    if (options_.axis_order != AxisOrder::xyz) std::ranges::reverse(best);
    const auto merit = [&](const std::vector<Role>& order) {
      int exact = 0;
      for (std::size_t i = 0; i < open.size(); ++i) {
        const Variable* list = list_of_length(order[i], open[i]->size);
        if (list != nullptr && product_of(list->shape()) == open[i]->size) ++exact;
      }
      return std::pair(!misfit(order), exact);
    };
    while (!options_.axis_order) {
      if (merit(roles) > merit(best)) best = roles;
      if (!std::ranges::next_permutation(roles).found) break;
    }
    if (const auto i = misfit(best); i && !options_.spacing) {
      throw InputError(failure(
          "axes_mismatch",
          "{} has {} values along {}, which would be {}, but no list of {} has that length; "
          "correct {}, or give {}",
          quote(first_.name), open[*i]->size, open[*i]->label, letter_of(best[*i]),
          letter_of(best[*i]), Option{"axis_order"}, Option{"spacing"}));
    }
    // The order is sure if every long dimension has its own list, and no other order fits as well.
    bool is_sure = true;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (open[i]->size == 1) continue;
      is_sure = is_sure && list_of_length(best[i], open[i]->size) != nullptr;
      std::ranges::sort(roles);
      do {
        is_sure = is_sure && (roles[i] == best[i] || merit(roles) < merit(best));
      } while (std::ranges::next_permutation(roles).found);
    }
    for (std::size_t i = 0; i < open.size(); ++i) {
      open[i]->role = best[i];
      open[i]->is_guessed = !is_sure;
      if (open[i]->position == nullptr) open[i]->position = list_of_length(best[i], open[i]->size);
    }
    source_.heeds.axis_order = open.size() > 1;
    if (!options_.axis_order) tell_order(open, is_sure);
  }

  void tell_order(const std::vector<GridDimension*>& open, bool is_sure) {
    std::vector<std::string> taken;
    for (const GridDimension* d : open)
      taken.push_back(
          fmt::format("{} ({}) for {}", printable(d->label), d->size, letter_of(d->role)));
    Message fix = open.size() > 1 ? phrase("{} or zyx changes that", Option{"axis_order", "xyz"})
                                  : phrase("{} takes one slice", Option{"select"});
    if (!is_sure && open.size() > 1 && first_.attributes.contains("MATLAB_class")) {
      fix = open.size() == 2
                ? phrase("that suits MATLAB's ndgrid, and {} its meshgrid",
                         Option{"axis_order", "xyz"})
                : plain("that suits MATLAB's ndgrid; after meshgrid, save its X, Y and Z too");
    }
    source_.say(with_code(is_sure ? Severity::note : Severity::warning,
                          is_sure ? "axis_order_found" : "axis_order_guessed",
                          phrase("the file does not name every axis, so clabi takes {}; {}",
                                 fmt::to_string(fmt::join(taken, ", ")), fix)));
  }

  void take_as_edges(GridDimension& d) {
    for (std::size_t i = 0; i < d.size; ++i) {
      d.coordinates[i] = std::midpoint(d.coordinates[i], d.coordinates[i + 1]);
    }
    d.coordinates.pop_back();
    source_.say(
        note("cell_edges",
             "{} has one number more than the vectors, so they are put midway between those",
             quote(d.position->name)));
  }

  VariableFile& file_;
  const Variable& first_;
  const ReadOptions& options_;
  FieldSource& source_;
  /// The variables that the vectors' `coordinates` attribute names.
  std::vector<const Variable*> auxiliary_;
  std::vector<GridDimension> all_;
  /// The variables that hold coordinates.
  std::map<Role, std::vector<const Variable*>> positions_;
};

}  // namespace

std::vector<GridDimension> grid_dimensions(VariableFile& file, const GridVectors& vectors,
                                           const ReadOptions& options, FieldSource& source) {
  return DimensionFinder(file, vectors, options, source).find();
}

}  // namespace clabi::detail
