// A slice is a field whose reader drops each vector's part along a plane's normal.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/planes.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

class SliceReader : public detail::RegionReader {
 public:
  SliceReader(const VectorField& whole, const Plane& plane)
      : whole_(whole), plane_(plane), source_(detail::vectors_of(whole)) {}

  const VectorField& whole() const { return whole_; }
  const Plane& plane() const { return plane_; }

  double read(const detail::Region& region, double unit, std::span<float> out) const override {
    using namespace detail::point_arithmetic;
    const double largest = source_->read(region, unit, out);
    for (std::size_t i = 0; i < 3 * region.size(); i += 3) {
      const Point vector{out[i], out[i + 1], out[i + 2]};
      const double across = dot(vector, plane_.normal);
      for (std::size_t c = 0; c < 3; ++c) {
        const double dropped = across * plane_.normal[c];
        const double kept = vector[c] - dropped;
        // What is left of a vector along the normal is rounding, and would make up a flow.
        out[i + c] = std::abs(kept) < 0x1p-22 * std::abs(dropped) ? 0 : static_cast<float>(kept);
      }
    }
    return largest;
  }

  bool is_in_file() const override { return source_->is_in_file(); }
  detail::AxisSequence order() const override { return source_->order(); }

 private:
  VectorField whole_;
  Plane plane_;
  std::shared_ptr<const RegionReader> source_;
};

const SliceReader* slice_reader_of(const VectorField& field) {
  return dynamic_cast<const SliceReader*>(detail::FieldAccess::data(field).reader.get());
}

Plane with_unit_normal(const Plane& plane) {
  const auto [x, y, z] = plane.normal;
  const double length = std::hypot(x, y, z);
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (length > 0 && std::isfinite(length) && std::ranges::all_of(plane.point, is_finite))
    return {plane.point, {x / length, y / length, z / length}};
  throw InputError(detail::failure(
      "invalid_slice",
      "{} has the point {} and the normal {}; both must be finite, and the normal not zero",
      Option{"slice"}, fmt::to_string(fmt::join(plane.point, ", ")),
      fmt::to_string(fmt::join(plane.normal, ", "))));
}

}  // namespace

VectorField VectorField::slice(const Plane& plane) const {
  const Plane unit_plane = with_unit_normal(plane);
  const bool is_plain = coordinates() == Coordinates::cartesian && !data_->is_staggered;
  if (!is_plain &&
      (detail::is_polar(coordinates()) || mesh() != nullptr || !detail::is_aligned(unit_plane))) {
    throw InputError(detail::failure(
        "invalid_slice",
        "{} cannot cut this field, whose components follow its grid; choose one layer with {}",
        Option{"slice"}, Option{"select"}));
  }
  detail::check_slice(*this, unit_plane);
  // A new plane replaces the old one.
  const SliceReader* old = slice_reader_of(*this);
  VectorField sliced = detail::FieldAccess::make(
      *data_, centering(),
      std::make_shared<SliceReader>(old != nullptr ? old->whole() : *this, unit_plane));
  sliced.arrays_ = arrays_;
  return sliced;
}

const Plane* VectorField::plane() const {
  const SliceReader* reader = slice_reader_of(*this);
  return reader != nullptr ? &reader->plane() : nullptr;
}

}  // namespace clabi
