#include "io/staggered/face_layout.hpp"

#include <algorithm>

#include "io/coordinates/axis_names.hpp"
#include "io/coordinates/component_names.hpp"
#include "io/tables/column_names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Reads names such as x, xf, x_edges, lon_u and x1v.
Role role_of_list_name(std::string_view name) {
  std::string stem = axis_stem(name);
  if (stem.size() > 1 && !coordinate_axis(stem) &&
      contains("uvwebghmnit", stem.substr(stem.size() - 1)))
    stem.pop_back();
  const std::optional<std::size_t> axis = coordinate_axis(stem);
  return axis ? static_cast<Role>(*axis) : Role::unknown;
}

/// Gives the kinds of axis that a component may follow, the likeliest first.
std::array<AxisKind, 2> kinds_for_mark(Mark mark) {
  using enum AxisKind;
  switch (mark) {
    case Mark::r: return {radius, radius};
    case Mark::theta: return {theta, colatitude};
    case Mark::north: return {latitude, colatitude};
    case Mark::phi: return {phi, azimuth};
    case Mark::east: return {longitude, azimuth};
    case Mark::up: return {radius, height};
    default: return {height, height};
  }
}

class FaceLayoutFinder {
 public:
  FaceLayoutFinder(const VariableFile& file, const GridVectors& vectors, const ReadOptions& options)
      : file_(file),
        components_(vectors.variables),
        options_(options),
        roles_(components_.front()->dimensions.size(), Role::unknown) {
    for (const Variable& variable : file.variables) {
      if (variable.dimensions.size() == 1) lists_.push_back(&variable);
    }
  }

  std::optional<FaceLayout> find() {
    if (!take_polar_names()) take_cartesian_names();
    place_components();
    const bool is_by_length = take_roles_from_lengths();
    take_roles_from_lists();
    for (std::size_t d = 0; d < roles_.size(); ++d) {
      if (!add_dimension(d)) return std::nullopt;
    }
    for (std::size_t i = 0; i < components_.size(); ++i) {
      if (!crosses_its_faces(i)) return std::nullopt;
    }
    if (!has_its_coordinates()) return std::nullopt;
    if (is_by_length) weigh_order();
    return layout_;
  }

 private:
  const Dimension& dimension(std::size_t component, std::size_t d) const {
    return components_[component]->dimensions[d];
  }
  Role role_of_component(std::size_t i) const {
    return static_cast<Role>(layout_.component_axes[i]);
  }
  bool is_taken(Role role) const { return std::ranges::count(roles_, role) > 0; }
  bool differs(std::size_t d) const {
    return std::ranges::any_of(components_, [&](const Variable* other) {
      return !is_same(other->dimensions[d], dimension(0, d));
    });
  }

  Role role_of_list(const Variable& list) const {
    const std::string name = leaf_of(list.name);
    if (!is_polar_) {
      const Role by_name = role_of_list_name(name);
      return is_spatial(by_name) ? by_name : role_of(list);
    }
    const auto& names = layout_.axis_names;
    const auto same = std::ranges::find(names, axis_kind(name), axis_kind);
    if (axis_kind(name) == AxisKind::none || same == names.end()) return Role::unknown;
    return static_cast<Role>(same - names.begin());
  }

  bool has_list(Role role) const {
    return std::ranges::any_of(lists_, [&](const Variable* v) { return role_of_list(*v) == role; });
  }

  /// Gives the coordinates along a dimension, or null. Mere indices come last.
  const Variable* list_along(const Dimension& along, Role role) const {
    const Variable* found = own_variable(file_, along);
    for (const Variable* list : lists_) {
      if (role_of_list(*list) != role || !is_same(list->dimensions[0], along)) continue;
      if (found == nullptr || (is_index(*found) && !is_index(*list))) found = list;
    }
    return found;
  }

  bool take_polar_names() {
    for (const Variable* component : components_) {
      std::vector<std::string> names;
      for (const Dimension& d : component->dimensions) names.push_back(leaf_of(d.name));
      if (names.back().empty() && !(has_list(Role::x) && has_list(Role::y))) {
        for (const Variable* list : lists_) names.push_back(leaf_of(list->name));
      }
      const std::optional<NamedAxes> axes = polar_axes_among(names);
      for (std::size_t axis = 0; axes && axis < 3; ++axis) {
        const std::optional<std::size_t> place = (*axes)[axis];
        if (place) layout_.axis_names[axis] = names[*place];
        if (place && *place < roles_.size()) roles_[*place] = static_cast<Role>(axis);
      }
      if (axes) return is_polar_ = true;
    }
    return false;
  }

  void take_cartesian_names() {
    for (std::size_t d = roles_.size(); d-- > 0;) {
      for (std::size_t i = 0; i < components_.size() && roles_[d] == Role::unknown; ++i) {
        Role role = role_of_list_name(leaf_of(dimension(i, d).name));
        if (role == Role::unknown) role = role_of(file_, dimension(i, d));
        if (!is_spatial(role) || !is_taken(role)) roles_[d] = role;
      }
    }
  }

  void place_components() {
    std::vector<std::string> names;
    for (const Variable* component : components_) names.push_back(component->name);
    const ComponentMarks marks = marks_in(names);
    const auto lacks = [&](Role role) { return !is_taken(role) && !has_list(role); };
    AxisSequence& axes = layout_.component_axes;
    if (is_polar_ && marks.is_polar()) return place_by_marks(marks);
    if (components_.size() == 3) return;
    if (marks.has(Mark::z) || lower_case(leaf_of(names[1])) == "w" ||
        (lacks(Role::y) && !lacks(Role::z) && !lacks(Role::x))) {
      const bool lacks_x = marks.has(Mark::y) || (lacks(Role::x) && !lacks(Role::y));
      axes = lacks_x ? AxisSequence{1, 2, 0} : AxisSequence{0, 2, 1};
    } else if (lacks(Role::x) && !lacks(Role::y) && !lacks(Role::z)) {
      axes = {1, 2, 0};
    }
  }

  /// The components that no axis is named for take the axes that are left.
  void place_by_marks(const ComponentMarks& marks) {
    AxisSequence& axes = layout_.component_axes = {3, 3, 3};
    const auto take = [&](std::size_t i, const auto& suits) {
      for (std::size_t axis = 0; axis < 3 && axes[i] == 3; ++axis) {
        if (std::ranges::count(axes, axis) == 0 && suits(axis_kind(layout_.axis_names[axis])))
          axes[i] = axis;
      }
    };
    for (std::size_t i = 0; i < marks.all.size(); ++i) {
      take(i, [&](AxisKind kind) {
        return std::ranges::count(kinds_for_mark(marks.all[i]), kind) > 0;
      });
    }
    for (std::size_t i = 0; i < 3; ++i) take(i, [](AxisKind) { return true; });
  }

  /// Of three components, the odd one out crosses a dimension, and of two the longer one. Returns
  /// whether it came to that for two.
  bool take_roles_from_lengths() {
    std::vector<std::size_t> open;
    for (std::size_t d = 0; d < roles_.size(); ++d) {
      if (roles_[d] != Role::unknown || !differs(d)) continue;
      open.push_back(d);
      for (std::size_t i = 0; i < components_.size(); ++i) {
        const Dimension& next = dimension((i + 1) % components_.size(), d);
        const bool crosses = components_.size() == 2 ? dimension(i, d).size > next.size
                                                     : is_same(next, dimension((i + 2) % 3, d));
        if (crosses && !is_taken(role_of_component(i))) roles_[d] = role_of_component(i);
      }
    }
    if (components_.size() != 2 || open.size() != 2) return false;
    const bool is_xyz = roles_[open[0]] < roles_[open[1]];
    if (options_.axis_order && is_xyz != (options_.axis_order == AxisOrder::xyz))
      std::swap(roles_[open[0]], roles_[open[1]]);
    return true;
  }

  /// A dimension that all components share is the remaining axis if a list has its length.
  void take_roles_from_lists() {
    for (std::size_t d = roles_.size(); d-- > 0;) {
      const Dimension& own = dimension(0, d);
      for (const Role role : {Role::x, Role::y, Role::z}) {
        if (roles_[d] != Role::unknown || is_taken(role) || !own.name.empty()) continue;
        if (list_along(own, role) != nullptr || list_along({"", own.size + 1}, role) != nullptr)
          roles_[d] = role;
      }
      if (roles_[d] == Role::unknown) roles_[d] = Role::other;
    }
  }

  bool add_dimension(std::size_t d) {
    const Role role = roles_[d];
    std::optional<Dimension> cells;
    std::optional<Dimension> faces;
    for (std::size_t i = 0; i < components_.size(); ++i) {
      std::optional<Dimension>& own = role_of_component(i) == role ? faces : cells;
      if (own && !is_same(*own, dimension(i, d))) return false;
      own = dimension(i, d);
    }
    if (!cells || cells->size == 0) return false;
    if (!faces) faces = cells;
    if (faces->size + 1 < cells->size || faces->size > cells->size + 1 || faces->size == 0)
      return false;
    GridDimension centres{*cells, leaf_of(cells->name), role};
    GridDimension edges{*faces, leaf_of(faces->name), role};
    if (is_spatial(role)) {
      centres.position = list_along(*cells, role);
      // Where no component has faces, a list may still give the cells' edges.
      edges.position = list_along(differs(d) ? *faces : Dimension{"", cells->size + 1}, role);
    }
    layout_.cells.push_back(centres);
    layout_.faces.push_back(edges);
    return true;
  }

  /// A component across a plane has no faces to lie on.
  bool crosses_its_faces(std::size_t i) const {
    const auto own = std::ranges::find(roles_, role_of_component(i));
    if (own == roles_.end()) return components_.size() == 3;
    const auto d = static_cast<std::size_t>(own - roles_.begin());
    return differs(d) || (components_.size() == 3 && dimension(i, d).size == 1);
  }

  /// Coordinates that are not lists of the right length would be passed over.
  bool has_its_coordinates() const {
    for (std::size_t d = 0; d < roles_.size(); ++d) {
      if (!differs(d)) continue;
      const Variable* list = layout_.cells[d].position;
      if (list == nullptr) list = layout_.faces[d].position;
      const auto is_passed_over = [&](const Variable& other) {
        if (other.dimensions.empty() || role_of_list(other) != roles_[d] ||
            std::ranges::count(components_, &other) > 0) {
          return false;
        }
        return list == nullptr || (other.dimensions.size() > 1 && is_index(*list));
      };
      if (std::ranges::any_of(file_.variables, is_passed_over)) return false;
    }
    return true;
  }

  /// Two components with a rim of ghost cells have the shapes of two with the other order of axes.
  void weigh_order() {
    std::vector<std::size_t> sizes;
    bool has_faces = true;
    bool has_lists = true;
    std::string order;
    for (std::size_t d = 0; d < roles_.size(); ++d) {
      if (!differs(d)) continue;
      sizes.push_back(layout_.cells[d].size);
      order += "xyz"[static_cast<std::size_t>(roles_[d])];
      has_faces = has_faces && layout_.faces[d].position != nullptr;
      has_lists = has_lists && layout_.cells[d].position != nullptr;
    }
    if (options_.axis_order || has_faces || (has_lists && sizes[0] != sizes[1])) return;
    layout_.doubt =
        warning("axis_order_guessed",
                "the indices are assumed to be [{}, {}], since each component is then "
                "longer along its own axis; if they have ghost cells instead, add {}",
                order[0], order[1], Option{"axis_order", order[0] < order[1] ? "zyx" : "xyz"});
  }

  const VariableFile& file_;
  const std::vector<const Variable*>& components_;
  const ReadOptions& options_;
  std::vector<const Variable*> lists_;
  /// There is one for each of the components' dimensions.
  std::vector<Role> roles_;
  bool is_polar_ = false;
  FaceLayout layout_;
};

}  // namespace

std::optional<FaceLayout> find_face_layout(const VariableFile& file, const GridVectors& vectors,
                                           const ReadOptions& options) {
  const std::size_t rank = vectors.variables.front()->dimensions.size();
  const auto has_rank = [&](const Variable* v) { return v->dimensions.size() == rank; };
  if (vectors.variables.size() < 2 || rank < 2 || !std::ranges::all_of(vectors.variables, has_rank))
    return std::nullopt;
  return FaceLayoutFinder(file, vectors, options).find();
}

}  // namespace clabi::detail
