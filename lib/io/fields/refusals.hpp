#pragma once

// The errors for grids that cannot be traced. Each says why, and how to convert the grid.

#include <string>
#include <string_view>
#include <vector>

#include "clabi/message.hpp"

namespace clabi::detail {

/// For a kind of VTK dataset, as the file spells it.
Message unsupported_dataset(std::string_view kind);

/// In each of these, `evidence` says how the file shows it.
Message curvilinear_grid(std::string_view evidence);
Message unstructured_grid(std::string_view evidence);
Message staggered_components(std::string_view evidence);
/// `system` is such as "spherical".
Message curved_coordinates(std::string_view system, std::string_view evidence);

/// "spherical", "cylindrical" or "polar" if `declaration` names such a system, or else nothing.
std::string_view curved_system_in(std::string_view declaration);

/// The same for axes with these names, such as r, theta and phi.
std::string_view curved_system_of(const std::vector<std::string>& axes);
/// Throws InputError if axes with these names are curved.
void refuse_curved_axes(const std::vector<std::string>& axes);

/// Whether an attribute of this name says what the coordinates are.
bool declares_system(std::string_view key);
/// Throws InputError if the `declaration` in such an attribute is of curved ones.
void refuse_declared_system(std::string_view key, std::string_view declaration);

}  // namespace clabi::detail
