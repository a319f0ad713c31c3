#include "io/coordinates/polar.hpp"

#include <cmath>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "io/bytes/input_file.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/coordinates/polar_components.hpp"
#include "io/coordinates/polar_points.hpp"
#include "io/coordinates/polar_source.hpp"
#include "io/fields/recipe.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

const char* polar_axis_names(Coordinates system) {
  return system == Coordinates::spherical ? "r, theta and phi" : "r, phi and z";
}

class PolarRules {
 public:
  PolarRules(std::unique_ptr<FieldSource>& source, const std::vector<std::size_t>& chosen,
             const ReadOptions& options)
      : source_(source),
        chosen_(chosen),
        options_(options),
        marks_(component_marks(*source, chosen)),
        asked_(asked_system(*source, options)),
        has_polar_names_(polar_axes_among(source->evidence.names).has_value()),
        vectors_(chosen.empty() ? "" : quote(source->arrays[chosen.front()].name)) {}

  Bases settle() {
    if (source_->mesh) return settle_mesh();
    if (has_polar_names_) return settle_polar_grid();
    if (!asked_) return settle_cartesian_grid();
    // An axis that has negative values is no radius, so only the components are polar.
    if (marks_.is_polar() && source_->declared != Coordinates::lonlat &&
        source_->grid.bounds().min[0] < 0 && !source_->is_staggered) {
      return turn_at_points(*asked_);
    }
    return settle_polar_grid();
  }

 private:
  bool is_by(AxisEvidence::Writer writer) const { return source_->evidence.writer == writer; }

  Bases settle_polar_grid() {
    const PolarAxes axes = polar_axes_of(*source_, marks_, options_);
    Bases bases{axes.system, axes.system};
    if (marks_.is_cartesian &&
        (has_polar_names_ || !(marks_.has(Mark::x) || marks_.has(Mark::y)))) {
      if (source_->is_staggered) refuse_cartesian_components(axes.system);
      place_cartesian_components(*source_, marks_);
      source_->say(note("components_turned", "the vectors are turned from x, y and z into {}",
                        polar_axis_names(axes.system)));
      bases.of_components = Coordinates::cartesian;
    } else if (!chosen_.empty()) {
      if (marks_.is_cartesian && options_.vectors.empty()) refuse_cartesian_components(axes.system);
      warn_of_unmarked_components();
      number_in_plane();
      place_polar_components(*source_, chosen_, marks_, axes);
    }
    source_ = on_polar_axes(std::move(source_), axes);
    return bases;
  }

  [[noreturn]] void refuse_cartesian_components(Coordinates system) const {
    throw InputError(failure(
        "components_mismatch",
        "{} may point along x, or along the first axis of the polar grid; call the axes {} if the "
        "vectors are Cartesian and lie at the same points, and else name them in the order of the "
        "axes with {}",
        vectors_, polar_axis_names(system), Option{"vectors"}));
  }

  /// Where the file has only r and z, its second component is along z, as PLUTO's is.
  void number_in_plane() {
    const auto& names = source_->evidence.names;
    if (!marks_.has(Mark::two) || !names[1].empty() || axis_kind(names[2]) != AxisKind::height)
      return;
    for (Mark& mark : marks_.all)
      mark = mark == Mark::two ? Mark::three : mark == Mark::three ? Mark::two : mark;
    if (marks_.all.size() < 3) return;
    source_->say(warning("component_axis_guessed",
                         "the vectors that begin with {} are taken to follow r, z and phi, in that "
                         "order; names such as vr, vphi and vz would settle that",
                         vectors_));
  }

  void warn_of_unmarked_components() {
    const bool is_told = options_.vectors.size() > 1 || (options_.coordinates && !has_polar_names_);
    const bool is_known =
        !marks_.all.empty() || source_->is_staggered || !is_by(AxisEvidence::Writer::unknown);
    if ((is_told || is_known) && !marks_.is_cartesian) return;
    const auto& names = source_->evidence.names;
    const auto title = [&](std::size_t axis) {
      return names[axis].empty() ? fmt::format("axis {}", axis + 1) : quote(names[axis]);
    };
    source_->say(
        warning("component_axis_guessed",
                "the vectors that begin with {} are taken to follow {}, {} and {}, in that "
                "order; names such as vr and vphi, or vx and vy, would settle that",
                vectors_, title(0), title(1), title(2)));
  }

  Bases settle_cartesian_grid() {
    if (source_->evidence.is_meridional_plane) return {};
    if (marks_.is_polar() && options_.vectors.empty()) refuse_polar_components();
    if (marks_.has_angle() && source_->declared != Coordinates::lonlat) {
      source_->say(warning("components_assumed_cartesian",
                           "components such as {} are traced along x, y and z; if they are polar, "
                           "add {} or cylindrical",
                           vectors_, Option{"coordinates", "spherical"}));
    } else if (is_by(AxisEvidence::Writer::athena) && has_polar_ranges()) {
      source_->say(warning("coordinates_guessed",
                           "Athena does not declare its coordinates, and they are traced as x, y "
                           "and z; if they are polar, as their ranges suggest, add {} or "
                           "cylindrical",
                           Option{"coordinates", "spherical"}));
    }
    return {};
  }

  /// A Cartesian box may span whole turns too, but then mostly along x as well.
  bool has_polar_ranges() const {
    const Box box = source_->grid.bounds();
    const auto spans_half_turns = [&](std::size_t axis) {
      const double halves = (box.max[axis] - box.min[axis]) / std::numbers::pi;
      return std::abs(halves - 1) < 1e-4 || std::abs(halves - 2) < 1e-4;
    };
    return box.min[0] >= 0 && !spans_half_turns(0) && (spans_half_turns(1) || spans_half_turns(2));
  }

  [[noreturn]] void refuse_polar_components() const {
    throw InputError(failure("curved_coordinates",
                             "components such as {} are polar, but the file does not say what its "
                             "coordinates are; add {}, cylindrical or cartesian",
                             vectors_, Option{"coordinates", "spherical"}));
  }

  Bases settle_mesh() {
    const auto is_grid = [](const MeshBlock& block) {
      return std::holds_alternative<Grid>(block.grid);
    };
    if (has_polar_names_ || (asked_ && (source_->declared == Coordinates::lonlat ||
                                        std::ranges::all_of(source_->mesh->blocks(), is_grid)))) {
      throw InputError(failure("curved_coordinates",
                               "its points are given in polar coordinates, but do not make one "
                               "grid along those axes; join them into one, or save the points as "
                               "x, y and z"));
    }
    if (!has_polar_components_on_mesh()) return {};
    if (const std::optional<PolarAxes> axes = find_lattice()) {
      if (!asked_ && !is_by(AxisEvidence::Writer::pluto)) warn_of_guessed_system(axes->system);
      place_at_points(axes->system);
      source_ = on_polar_axes(std::move(source_), *axes);
      return {axes->system, axes->system};
    }
    const std::optional<Coordinates> system = asked_ ? asked_ : system_of_marks();
    if (!system && !is_flat_along(*source_, 2)) refuse_polar_components();
    if (system == Coordinates::spherical && may_be_meridional()) {
      throw InputError(failure("curved_coordinates",
                               "the mesh lies at z = 0, which may be the equator or stand for a "
                               "plane through the poles; save the vectors as x, y and z"));
    }
    if (!asked_) warn_of_guessed_system(system.value_or(Coordinates::cylindrical));
    return turn_at_points(system.value_or(Coordinates::cylindrical));
  }

  /// PLUTO and Idefix leave their scalars polar, and PLUTO turns its arrays of vectors itself.
  bool has_polar_components_on_mesh() {
    if (chosen_.empty() || source_->evidence.is_meridional_plane ||
        source_->declared == Coordinates::lonlat) {
      return false;
    }
    const bool is_solver = is_by(AxisEvidence::Writer::pluto);
    if (marks_.is_cartesian || (is_solver && chosen_.size() == 1)) {
      if (!options_.coordinates) return false;
      source_->say(warning("option_unheeded", "the points and {} are Cartesian, so {} does nothing",
                           vectors_, Option{"coordinates"}));
      return false;
    }
    if (!asked_) {
      if (marks_.has_angle() || (is_solver && marks_.is_numbered())) return true;
      if (marks_.is_polar() && options_.vectors.empty()) refuse_polar_components();
      return false;
    }
    if (marks_.all.empty() && !options_.coordinates) {
      source_->say(warning("component_axis_guessed",
                           "the vectors that begin with {} are taken to be along {}, as the file "
                           "declares its coordinates; {} takes them for x, y and z",
                           vectors_, polar_axis_names(*asked_),
                           Option{"coordinates", "cartesian"}));
    }
    return true;
  }

  std::optional<Coordinates> system_of_marks() const {
    if (marks_.has(Mark::z)) return Coordinates::cylindrical;
    if (marks_.all.size() == 3 && marks_.is_polar()) return Coordinates::spherical;
    return std::nullopt;
  }

  bool may_be_meridional() const {
    const Box box = source_->mesh->bounds();
    return box.min[2] == 0 && box.max[2] == 0 && box.min[0] > -1e-5 * box.max[0];
  }

  std::optional<PolarAxes> find_lattice() {
    const std::optional<Coordinates> known = asked_ ? asked_ : system_of_marks();
    const bool is_solver = is_by(AxisEvidence::Writer::pluto);
    // These codes have their indices in the order of the axes, and every axis rises.
    const auto suits = [&](const std::optional<PolarAxes>& axes) {
      return axes &&
             (!is_solver || (axes->places == AxisSequence{0, 1, 2} && axes->grid.spacing[1] > 0));
    };
    if (known != Coordinates::spherical) {
      auto axes = polar_lattice_of(*source_->mesh, Coordinates::cylindrical);
      if (known || suits(axes)) return axes;
    }
    if (may_be_meridional()) {
      auto axes = polar_lattice_of(*source_->mesh, Coordinates::spherical, true);
      if (suits(axes)) {
        source_->say(with_code(is_solver ? Severity::note : Severity::warning, "plane_turned",
                               plain("the file's plane of x and y is taken for one through the "
                                     "poles, so its y is z in seeds and lines")));
        return axes;
      }
    }
    return polar_lattice_of(*source_->mesh, Coordinates::spherical);
  }

  void warn_of_guessed_system(Coordinates system) {
    source_->say(warning("coordinates_guessed",
                         "components such as {} are taken to be along {}, about the z axis and the "
                         "origin; {} names other coordinates",
                         vectors_, polar_axis_names(system), Option{"coordinates"}));
  }

  /// The order of unnamed components must not depend on which of x, y and z is flat.
  void place_at_points(Coordinates system) {
    source_->component_axes = {0, 1, 2};
    place_polar_components(*source_, chosen_, marks_, {system});
  }

  Bases turn_at_points(Coordinates system) {
    place_at_points(system);
    source_->say(note("components_turned", "the vectors are turned from {} into x, y and z",
                      polar_axis_names(system)));
    return {Coordinates::cartesian, system};
  }

  std::unique_ptr<FieldSource>& source_;
  const std::vector<std::size_t>& chosen_;
  const ReadOptions& options_;
  ComponentMarks marks_;
  std::optional<Coordinates> asked_;
  bool has_polar_names_;
  /// Names the vectors in messages.
  std::string vectors_;
};

}  // namespace

Bases settle_polar(std::unique_ptr<FieldSource>& source, const std::vector<std::size_t>& chosen,
                   const ReadOptions& options) {
  if (options.coordinates && !is_polar(*options.coordinates)) return {};
  return PolarRules(source, chosen, options).settle();
}

}  // namespace clabi::detail
