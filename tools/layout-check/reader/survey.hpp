#pragma once

#include "layout-check/messages.hpp"
#include "layout-check/reader/unit.hpp"

namespace clabi::tools {

/// Finds a unit's kernels, the structs that they take, and those that `request` asks for.
Reading survey(const Unit& unit, const ReadRequest& request);

/// A typedef that makes clang lay out a template's instance, which survey() then finds as
/// `request.wanted[index]`.
std::string instance_typedef(const ReadRequest& request, std::size_t index);

}  // namespace clabi::tools
