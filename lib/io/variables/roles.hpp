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

/// A dimension's role, by its coordinate variable or else by its name.
Role role_of(const VariableFile& file, const Dimension& dimension);

/// Unknown unless the variable holds coordinates.
Role role_of(const Variable& variable);

/// Whether a variable that is known to hold coordinates is a vertical one, by CF's attributes.
bool is_vertical(const Variable& coordinate);

/// The variables that the `coordinates` attribute names, less any that the file lacks.
std::vector<const Variable*> auxiliary_coordinates(const VariableFile& file,
                                                   const Variable& variable);

/// Whether a variable only numbers the cells, and says nothing of where they are.
bool is_index(const Variable& variable);

/// Whether a dimension holds the real and imaginary parts of numbers.
bool is_complex_pair(const Dimension& dimension);

/// Whether a variable holds longitudes or latitudes.
bool is_geographic(const Variable& variable);

/// The variable that has the dimension's name and nothing but that dimension.
const Variable* own_variable(const VariableFile& file, const Dimension& dimension);

/// The dimension that a variable's components would lie along, if it held vectors.
std::optional<std::size_t> component_dimension(const VariableFile& file, const Variable& variable);

/// Compares dimensions by size, and by name too if both have one.
bool is_same(const Dimension& one, const Dimension& other);

}  // namespace clabi::detail
