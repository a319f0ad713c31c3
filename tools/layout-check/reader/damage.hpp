#pragma once

// After an error clang goes on with a guess: an unknown type becomes int, and a member or an
// attribute may vanish. This finds the errors that can have changed a layout.

#include <string>
#include <vector>

#include "layout-check/reader/unit.hpp"

namespace clabi::tools {

/// The errors in a struct, typedef, enum or parameter, and in the constants that it uses. Those
/// in methods and initial values do not count.
std::vector<std::string> damage_to(CXCursor declaration, const Unit& unit);

}  // namespace clabi::tools
