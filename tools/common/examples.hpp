#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "clabi/field/vector_field.hpp"

namespace clabi::tools {

/// The Arnold-Beltrami-Childress flow: two periods along each axis of size^3 points, at spacing 1.
VectorField abc_flow(std::size_t size);

/// Throws InputError with the names that there are.
VectorField example_field(std::string_view name);
std::string example_names();

}  // namespace clabi::tools
