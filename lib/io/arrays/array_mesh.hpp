#pragma once

#include "clabi/io/read.hpp"
#include "io/arrays/index_roles.hpp"

namespace clabi::detail {

/// What the indices of an array mean, where the coordinates are curvilinear. The letters x, y and z
/// stand for the mesh's indices. Throws InputError if the array does not fit the coordinates.
IndexRoles find_mesh_roles(const StoredArray& array, const CoordinateArrays& coordinates,
                           const RoleEvidence& evidence);

/// Sets the source's mesh, and returns where on it the array's values are. Coordinates that change
/// with time are taken at the index `time`.
Centering set_array_mesh(FieldSource& source, const StoredArray& array, const std::string& letters,
                         const CoordinateArrays& coordinates, std::size_t time,
                         std::optional<AxisOrder> order);

}  // namespace clabi::detail
