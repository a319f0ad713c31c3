// Gives a field other coordinates, and checks that its grid can have them.

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

using detail::FieldAccess;

void require_range(const char* name, double least, double most, double low, double high) {
  const double slack = 1e-6 * (std::isfinite(high) ? high - low : most);
  if (least >= low - slack && most <= high + slack) return;
  throw InputError(detail::failure(
      "invalid_coordinates",
      "the {} runs from {:g} to {:g}, but must lie from {:g} to {:g}; check its unit, and {}", name,
      least, most, low, high, Option{"coordinates"}));
}

void check_support(const detail::Support& support, const Box& box) {
  const bool is_lonlat = support.coordinate_system == Coordinates::lonlat;
  if (support.mesh ? !is_lonlat || support.mesh->dimension() != 2 || box.min[2] != box.max[2]
                   : support.grid.direction != identity_matrix) {
    throw InputError(detail::failure(
        "invalid_coordinates",
        "{} needs a grid along those axes, or for lonlat a mesh at one level; select a level, or "
        "give the points and the vectors in x, y and z",
        Option{"coordinates"}));
  }
  constexpr double pi = std::numbers::pi;
  if (!is_lonlat) require_range("radius", box.min[0], box.max[0], 0, HUGE_VAL);
  if (is_lonlat) require_range("latitude", box.min[1], box.max[1], -90, 90);
  if (support.coordinate_system == Coordinates::spherical)
    require_range("colatitude", box.min[1], box.max[1], 0, pi);
  const std::size_t azimuth = detail::azimuth_axis(support.coordinate_system);
  const double turn = detail::full_turn(support.coordinate_system);
  require_range(is_lonlat ? "longitude" : "azimuth", box.min[azimuth], box.max[azimuth], -3 * turn,
                3 * turn);
  if (support.radius > 0 && std::isfinite(support.radius)) return;
  throw InputError(detail::failure("invalid_option", "{} is {}; it must be finite and above 0",
                                   Option{"radius"}, support.radius));
}

/// Repeats the one layer of an array along an axis.
class RepeatedReader : public detail::RegionReader {
 public:
  RepeatedReader(std::shared_ptr<const RegionReader> layer, std::size_t components,
                 std::size_t axis)
      : layer_(std::move(layer)), components_(components), axis_(axis) {}

  double read(const detail::Region& region, double unit, std::span<float> out) const override {
    detail::Region one = region;
    one.first[axis_] = 0;
    one.count[axis_] = 1;
    std::vector<float> layer(components_ * one.size());
    const double largest = layer_->read(one, unit, layer);
    const std::size_t run = components_ * one.count[0] * (axis_ == 2 ? one.count[1] : 1);
    auto next = out.begin();
    for (std::size_t first = 0; first < layer.size(); first += run) {
      for (std::size_t i = 0; i < region.count[axis_]; ++i)
        next = std::copy_n(&layer[first], run, next);
    }
    return largest;
  }

  bool is_in_file() const override { return false; }

 private:
  std::shared_ptr<const RegionReader> layer_;
  std::size_t components_;
  std::size_t axis_;
};

bool has_component(const VectorField& field, std::size_t axis) {
  const detail::Region all{{}, field.shape()};
  std::vector<float> vectors(3 * all.size());
  detail::vectors_of(field)->read(all, 1, vectors);
  for (std::size_t i = axis; i < vectors.size(); i += 3) {
    if (std::abs(vectors[i]) > 0) return true;
  }
  return false;
}

/// A field with one azimuth is the same at every azimuth, and its lines may go round.
VectorField revolved(const VectorField& field, detail::Support support) {
  // A step is at most a cell long, so this many keep a line round.
  constexpr std::size_t cells = 48;
  const std::size_t axis = detail::azimuth_axis(support.coordinate_system);
  support.grid.origin = support.grid.position({});
  for (std::size_t other = 0; other < 3; ++other) {
    if (other != axis) support.grid.origin[other] = field.grid().origin[other];
  }
  support.grid.coordinates[axis].clear();
  support.grid.shape[axis] = cells + 1;
  support.grid.spacing[axis] = 2 * std::numbers::pi / cells;
  VectorField whole =
      FieldAccess::make(support, field.centering(),
                        std::make_shared<RepeatedReader>(detail::vectors_of(field), 3, axis));
  for (const auto& array : FieldAccess::arrays(field)) {
    const auto reader =
        std::make_shared<RepeatedReader>(detail::values_of(field, array), array->components, axis);
    whole = FieldAccess::with_array(std::move(whole),
                                    {array->name, array->components, array->centering, {}, reader});
  }
  return whole;
}

}  // namespace

VectorField VectorField::in_coordinates(Coordinates coordinates, double radius) const {
  detail::Support support = *data_;
  support.coordinate_system = coordinates;
  support.radius = radius;
  if (coordinates != Coordinates::cartesian)
    check_support(support, support.mesh ? support.mesh->bounds() : support.grid.bounds());
  if (plane() != nullptr) {
    throw InputError(detail::failure("invalid_coordinates",
                                     "give a field its coordinates first, and then take {}",
                                     Option{"slice"}));
  }
  const std::size_t azimuth = detail::azimuth_axis(coordinates);
  if (detail::is_polar(coordinates) && grid().shape[azimuth] == 1 && has_component(*this, azimuth))
    return revolved(*this, support);
  VectorField field = FieldAccess::make(support, centering(), detail::vectors_of(*this));
  field.arrays_ = arrays_;
  return field;
}

VectorField detail::in_si_coordinates(const VectorField& field, Coordinates coordinates,
                                      double radius) {
  if (coordinates != Coordinates::lonlat) return field.in_coordinates(coordinates);
  Support support = FieldAccess::data(field);
  support.seconds = 1;
  support.metres = radius / degrees_per_radian;
  VectorField in_si = FieldAccess::make(support, field.centering(), vectors_of(field));
  FieldAccess::share_arrays(in_si, field);
  return in_si.in_coordinates(coordinates, radius);
}

Coordinates VectorField::coordinates() const { return data_->coordinate_system; }

}  // namespace clabi
