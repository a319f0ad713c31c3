#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "clabi/field/vector_field.hpp"
#include "clabi/layout/vectors.hpp"
#include "field/lines/quantities.hpp"

namespace clabi::detail {

struct FieldArray;
struct GeometryFacts;

struct WantedAttribute {
  /// Only the tracing kernel knows a point's length and time. The rest is sampled at its mark.
  bool is_measure() const { return quantity == Quantity::time || quantity == Quantity::arc_length; }

  std::string name;
  std::size_t components = 1;
  /// One of these two is given, or neither for the time of release.
  std::optional<Quantity> quantity;
  const FieldArray* array = nullptr;
};

/// Gives each attribute once, in the order asked for. Throws InputError for a name that means
/// nothing.
std::vector<WantedAttribute> find_attributes(const std::vector<std::string>& names,
                                             const VectorField& field);

/// Gives the world's value of a quantity for 1 in the kernels.
double world_unit_of(Quantity quantity, const GeometryFacts& facts);
/// Gives a factor as two, since their product alone may not fit a float.
float2 split_factor(double factor);
inline float2 factors_to_world(Quantity quantity, const GeometryFacts& facts) {
  return split_factor(world_unit_of(quantity, facts));
}

/// One attribute of `count` packed points, which is to go to `out`.
struct AttributeLaunch {
  const WantedAttribute& wanted;
  std::size_t count;
  Buffer<const float> marks;
  Buffer<float> out;
};

}  // namespace clabi::detail
