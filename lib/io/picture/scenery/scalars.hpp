#pragma once

// One number for each of a field's points or cells, in host memory.

#include <functional>
#include <string>
#include <vector>

#include "field/storage.hpp"

namespace clabi::detail::picture {

/// A picture reads no more values of a field than this.
inline constexpr std::size_t most_scalars = std::size_t{1} << 26U;

struct Scalars {
  Centering centering = Centering::points;
  Region region{};
  std::vector<float> values{};
};

/// Chooses the part to read of an array that has this shape.
using ChooseRegion = std::function<Region(const std::array<std::size_t, 3>&, Centering)>;
Region whole_region(const std::array<std::size_t, 3>& shape, Centering centering);

/// Gives NaN where the vector is masked, 0 where it is zero or a solver's residue, and 1 elsewhere.
/// It has no values if the region is too large.
Scalars flow_of(const VectorField& field, const ChooseRegion& choose);

/// Gives null if the field has no array of this name.
const FieldArray* find_array(const VectorField& field, std::string_view name);

/// Gives an array or its magnitude, or the speed or the vorticity within the plane that has this
/// normal. Throws InputError if the region is too large.
Scalars scalars_of(const VectorField& field, const std::string& name, const Point& normal,
                   const ChooseRegion& choose);

}  // namespace clabi::detail::picture
