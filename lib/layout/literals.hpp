#pragma once

// C++ values as OpenCL C text.

#include <cstddef>
#include <span>
#include <string>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// The exact value in `bytes`: an expression for a number or vector, and otherwise an initialiser.
std::string literal(const Layout& layout, std::span<const std::byte> bytes);

/// Such as "7U" or "(-1)". It has no cast, so it works in #if. One narrower than an int is an int.
std::string integer_literal(Scalar scalar, std::int64_t value);

/// A typedef for an enum's integer, and a macro NAME_ENUMERATOR for each of its enumerators. Macros
/// have any width, and also work in #if, where a C enumerator would count as 0.
std::string enum_text(const Layout& layout);

}  // namespace clabi::detail
