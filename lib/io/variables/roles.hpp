#pragma once

// What a dimension or a variable of coordinates stands for, by the CF conventions and by custom.

#include <string_view>

#include "io/variables/variables.hpp"

namespace clabi::detail {

/// `other` is time, an ensemble's member or anything else that is not traced.
enum class Role { x, y, z, other, unknown };

constexpr bool is_spatial(Role role) { return role < Role::other; }

/// Finds whether the file's axes are named x1, x2 and x3, and if so declares their variables.
void declare_numbered_axes(VariableFile& file);

/// By its own variable, or else by its name.
Role role_of(const VariableFile& file, const Dimension& dimension);

/// Unknown unless the variable holds coordinates.
Role role_of(const Variable& variable);

/// It holds longitudes or latitudes.
bool is_geographic(const Variable& variable);

/// The variable that has the dimension's name and nothing but that dimension.
const Variable* own_variable(const VariableFile& file, const Dimension& dimension);

/// The dimension that a variable's components would lie along, if it held vectors.
std::optional<std::size_t> component_dimension(const VariableFile& file, const Variable& variable);

/// By name, or by size if one has no name.
bool is_same(const Dimension& one, const Dimension& other);

}  // namespace clabi::detail
