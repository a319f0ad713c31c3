#pragma once

#include "layout-check/messages.hpp"
#include "layout-check/reader/unit.hpp"

namespace clabi::tools {

/// The layout of any type, with its members' facts and its problems. The caller names it.
Record describe(CXType type, const Unit& unit);

EnumFacts describe_enum(CXCursor declaration, const Unit& unit);

}  // namespace clabi::tools
