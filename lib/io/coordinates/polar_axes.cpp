#include "io/coordinates/polar_axes.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "io/bytes/input_file.hpp"
#include "io/coordinates/axis_names.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

class PolarAxisFinder {
 public:
  PolarAxisFinder(FieldSource& source, const ComponentMarks& marks, const ReadOptions& options)
      : source_(source), marks_(marks), options_(options), asked_(asked_system(source, options)) {
    const auto& names = source.evidence.names;
    const bool is_named = polar_axes_among(names) || source.declared == Coordinates::lonlat;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Axis& own = axes_[axis];
      if (is_named) own.kind = axis_kind(names[axis]);
      // The level of a map stands for the radius.
      if (own.kind == AxisKind::height && has(AxisKind::longitude)) own.kind = AxisKind::none;
      own.title = names[axis].empty() ? fmt::format("axis {}", axis + 1) : quote(names[axis]);
      own.is_in_degrees = is_in_degrees(names[axis], source.axis_units[axis]);
      for (std::size_t i = 0; i < source.grid.shape[axis]; ++i) {
        own.values.push_back(source.grid.origin[axis] +
                             distance_at(source.grid, axis, static_cast<double>(i)));
      }
    }
  }

  PolarAxes find() {
    if (source_.grid.direction != identity_matrix) {
      throw InputError(failure("invalid_coordinates",
                               "a polar grid cannot be turned; if its axes are x, y and z, add {}",
                               Option{"coordinates", "cartesian"}));
    }
    const bool is_named = !std::ranges::all_of(axes_, &Axis::is_unnamed);
    if (is_named) {
      convert_degrees([](const Axis& axis) { return is_angle(axis.kind); });
      found_.system = system_of_names();
      place_named_axes();
    } else {
      found_.system = asked_.value_or(Coordinates::spherical);
      if (found_.system == Coordinates::cylindrical && has_height_second())
        found_.places = {0, 2, 1};
      convert_degrees([&](const Axis& axis) {
        return &axis == &at(1) || &axis == &at(azimuth_axis(found_.system));
      });
    }
    if (found_.system == Coordinates::spherical) settle_colatitude();
    fill_in_missing_axes();
    for (std::size_t place = 0; place < 3; ++place) set_axis(found_.grid, place, at(place).values);
    return found_;
  }

 private:
  static constexpr double pi = std::numbers::pi;

  struct Axis {
    double least() const { return std::min(values.front(), values.back()); }
    double greatest() const { return std::max(values.front(), values.back()); }
    bool lies_within(double low, double high) const {
      // Angles are often printed with few digits.
      return least() > low - 1e-3 && greatest() < high + 1e-3;
    }
    /// A grid that only strays below 0 has ghost cells there.
    bool fits_latitude() const {
      return lies_within(-pi / 2, pi / 2) && least() < -std::max(1e-3, greatest() / 4);
    }
    /// It goes all the way round, but for a last cell.
    bool is_turn(double turn) const {
      const double span = greatest() - least();
      const auto cells = static_cast<double>(values.size() - 1);
      return cells > 1 && span < 1.001 * turn && span + span / cells > 0.999 * turn;
    }
    bool is_unnamed() const { return kind == AxisKind::none; }

    AxisKind kind = AxisKind::none;
    std::string title;
    std::optional<bool> is_in_degrees;
    std::vector<double> values;
  };

  bool has(AxisKind kind) const { return std::ranges::count(axes_, kind, &Axis::kind) > 0; }
  Axis& at(std::size_t place) {
    return axes_[static_cast<std::size_t>(std::ranges::find(found_.places, place) -
                                          found_.places.begin())];
  }

  template <class Test>
  void convert_degrees(const Test& is_an_angle) {
    std::vector<std::string> guessed;
    bool is_large = false;
    for (const Axis& axis : axes_) {
      if (!is_an_angle(axis)) continue;
      is_large = is_large || axis.is_in_degrees.value_or(false) ||
                 exceeds_radians(axis.least(), axis.greatest());
      if (!axis.is_in_degrees && (axis.least() != 0 || axis.greatest() != 0))
        guessed.push_back(axis.title);
    }
    // Longitude and latitude are in degrees by custom, unless they make a whole turn in radians.
    const bool is_map = has(AxisKind::longitude);
    const auto is_radian_turn = [](const Axis& axis) {
      return axis.kind == AxisKind::longitude && axis.is_turn(2 * pi);
    };
    const bool are_degrees = is_large || (is_map && std::ranges::none_of(axes_, is_radian_turn));
    if (!guessed.empty() && is_large != is_map) {
      source_.say(warning("angle_unit_guessed",
                          "the file gives no unit for {}, which by the range is taken to be {}; a "
                          "unit of deg or rad would settle that",
                          fmt::to_string(fmt::join(guessed, " and ")),
                          are_degrees ? "degrees" : "radians"));
    }
    for (Axis& axis : axes_) {
      if (!is_an_angle(axis) || !axis.is_in_degrees.value_or(are_degrees)) continue;
      for (double& value : axis.values) value /= degrees_per_radian;
    }
    if (has(AxisKind::azimuth) &&
        std::ranges::count(source_.evidence.names, "range", lower_case) > 0) {
      source_.say(warning("coordinates_guessed",
                          "the azimuth is taken to turn from x towards y; if it is a compass "
                          "bearing, as a radar's is, x is north and y is east"));
    }
  }

  Coordinates system_of_names() {
    using enum Coordinates;
    const auto is_angular = [](const Axis& axis) { return is_angle(axis.kind); };
    std::optional<Coordinates> named;
    if (has(AxisKind::height)) named = cylindrical;
    if (std::ranges::count_if(axes_, is_angular) > 1 || has(AxisKind::colatitude) ||
        (!named && has(AxisKind::latitude))) {
      named = spherical;
    }
    if (named && options_.coordinates.value_or(*named) != named) {
      throw InputError(failure(
          "invalid_coordinates", "its axes are {}, {} and {}, which {} contradicts; leave that out",
          axes_[0].title, axes_[1].title, axes_[2].title, Option{"coordinates"}));
    }
    if (named || asked_) return named ? *named : *asked_;
    if (marks_.has(Mark::z)) return cylindrical;
    if (marks_.has(Mark::theta) && marks_.has(Mark::phi)) return spherical;
    const Axis& angle = *std::ranges::find_if(axes_, is_angular);
    if (angle.kind != AxisKind::theta || angle.is_turn(2 * pi)) return cylindrical;
    const bool is_colatitude = angle.lies_within(0, pi);
    source_.say(warning("coordinates_guessed", "{} is taken for {}; {} takes it for {}",
                        angle.title, is_colatitude ? "the colatitude" : "the azimuth",
                        Option{"coordinates", is_colatitude ? "cylindrical" : "spherical"},
                        is_colatitude ? "the azimuth" : "the angle in a plane through the poles"));
    return is_colatitude ? spherical : cylindrical;
  }

  /// Each axis takes its usual place, or else the first that is free. The surest names go first.
  void place_named_axes() {
    using enum AxisKind;
    std::array<bool, 3> taken{};
    for (const AxisKind kind :
         {radius, height, colatitude, latitude, azimuth, longitude, theta, phi, none}) {
      const bool is_round = kind == azimuth || kind == longitude || kind == phi;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (axes_[axis].kind != kind) continue;
        std::size_t place = kind == height ? 2 : is_angle(kind) ? 1 : 0;
        if (is_round) place = azimuth_axis(found_.system);
        while (taken[place]) place = (place + (is_round ? 2 : 1)) % 3;
        taken[place] = true;
        found_.places[axis] = place;
      }
    }
    found_.is_swapped =
        found_.system == Coordinates::spherical && (at(1).kind == phi || at(2).kind == theta);
  }

  /// "Cylindrical" is (r, z) to PLUTO and Idefix, and (r, phi, z) to Athena and most others.
  bool has_height_second() {
    using enum AxisEvidence::Writer;
    const AxisEvidence& evidence = source_.evidence;
    if (evidence.system == AxisEvidence::System::polar || evidence.writer == athena) return false;
    if (evidence.writer == pluto) return true;
    const auto goes_round = [](const Axis& axis) {
      return axis.is_in_degrees.has_value() || axis.is_turn(2 * pi) || axis.is_turn(360);
    };
    const Axis& second = axes_[1];
    if (goes_round(second) || second.values.size() == 1) return false;
    const bool is_plane = axes_[2].values.size() == 1;
    if (!is_plane && !goes_round(axes_[2])) return false;
    const bool is_height = !is_plane || second.greatest() - second.least() > 2 * pi ||
                           (marks_.has(Mark::z) && !marks_.has_angle());
    source_.say(warning("coordinates_guessed",
                        "the second axis of a cylindrical grid may be the azimuth or z, and is "
                        "taken for {}; axes named r, phi and z would settle that",
                        is_height ? "z" : "the azimuth"));
    return is_height;
  }

  void settle_colatitude() {
    const auto could_be = [](const Axis& axis) {
      return axis.lies_within(0, pi) || axis.fits_latitude();
    };
    const auto is_open = [](const Axis& axis) {
      return axis.is_unnamed() || axis.kind >= AxisKind::theta;
    };
    const bool may_swap = is_open(at(1)) && is_open(at(2)) && could_be(at(2)) &&
                          (at(2).values.size() > 1 || !at(2).is_unnamed());
    if (may_swap && !could_be(at(1))) {
      for (std::size_t& place : found_.places) place = place == 0 ? 0 : 3 - place;
      found_.is_swapped = true;
      source_.say(warning("angles_swapped",
                          "by their ranges, {} is taken for the azimuth and {} for the angle "
                          "between the poles, and so are the components of those names",
                          at(2).title, at(1).title));
    } else if (may_swap && !asked_ && at(2).values.size() > 1) {
      source_.say(warning("coordinates_guessed",
                          "either angle could be the colatitude, and {} is taken for it; axes "
                          "named colatitude and azimuth would settle that",
                          at(1).title));
    }
    Axis& angle = at(1);
    found_.names_latitude = angle.kind == AxisKind::latitude;
    found_.has_latitude = found_.names_latitude || (is_open(angle) && angle.fits_latitude());
    if (found_.has_latitude && !found_.names_latitude) {
      source_.say(warning("coordinates_guessed",
                          "by its range, {} is taken for a latitude, and its component to point "
                          "north",
                          angle.title));
    }
    for (double& value : angle.values) value = found_.has_latitude ? pi / 2 - value : value;
    if (!angle.lies_within(0, pi)) return;
    for (double& value : angle.values) value = std::clamp(value, 0.0, pi);
  }

  /// A file that lacks an axis has one point at 0 along it.
  void fill_in_missing_axes() {
    const auto is_missing = [](const Axis& axis) {
      return axis.is_unnamed() && axis.values == std::vector{0.0};
    };
    if (found_.system == Coordinates::spherical && is_missing(at(1))) at(1).values = {pi / 2};
    if (!is_missing(at(0))) return;
    at(0).values = {1};
    source_.say(warning("coordinates_guessed", "the file has no radius, which is taken to be 1"));
  }

  FieldSource& source_;
  const ComponentMarks& marks_;
  const ReadOptions& options_;
  std::optional<Coordinates> asked_;
  /// They are in the source's order.
  std::array<Axis, 3> axes_;
  PolarAxes found_;
};

}  // namespace

std::optional<Coordinates> asked_system(const FieldSource& source, const ReadOptions& options) {
  using enum AxisEvidence::System;
  if (options.coordinates || source.evidence.system == undeclared) return options.coordinates;
  return source.evidence.system == spherical ? Coordinates::spherical : Coordinates::cylindrical;
}

PolarAxes polar_axes_of(FieldSource& source, const ComponentMarks& marks,
                        const ReadOptions& options) {
  return PolarAxisFinder(source, marks, options).find();
}

bool exceeds_radians(double least, double greatest) {
  // Ghost cells may reach somewhat beyond a turn.
  constexpr double turn = 2 * std::numbers::pi;
  return greatest - least > 1.5 * turn || std::max(greatest, -least) > 2 * turn;
}

}  // namespace clabi::detail
