#pragma once

#include <string>

#include "layout/declarations.hpp"

namespace clabi::tools {

enum class Padding { only_where_needed, spelled_out };

/// OpenCL C for structs that were read from source. Unlike reflected ones they may hold unions.
std::string redeclare(const detail::Declarations& declarations, Padding padding);

}  // namespace clabi::tools
