#pragma once

#include <string_view>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// The unit that a source gives an axis of longitude or latitude.
inline constexpr std::string_view degrees_of_arc = "degrees";

/// The warning that longitude and latitude are traced as x and y.
Message flat_globe();

/// The metres in a vector's unit of length. Times stay in the vector's own unit of time, which may
/// be one that UDUNITS does not know, as in mm/frame.
std::optional<double> metres_in_vector(std::string_view unit);

/// Whether two units are both declared, and are not known to be the same.
bool lengths_differ(std::string_view one, std::string_view other);

/// Sets the source's `axis_factors` so that the slopes of lines are right where the `chosen`
/// components or the grid's axes differ in their units, and warns where it cannot. It also warns
/// if the vectors are in another length than the positions, unless `vector_scale` makes up for it.
void reconcile_units(FieldSource& source, const std::vector<std::size_t>& chosen,
                     const ReadOptions& options);

/// Gives the units that still hold once the options have moved or scaled the field.
UnitNames unit_names_of(const FieldSource& source, const ArrayInfo& vectors,
                        Coordinates coordinates, const ReadOptions& options);

}  // namespace clabi::detail
