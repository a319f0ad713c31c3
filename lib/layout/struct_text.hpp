#pragma once

#include <string>
#include <string_view>

#include "layout/declarations.hpp"

namespace clabi::detail {

/// Follows each padding member. `padding_support` defines it.
inline constexpr std::string_view padding_macro = "CLABI_PADDING";

/// Makes any use of a padding member a build error, and so any initialiser that reaches one by
/// position. A probe, which reads every member, defines CLABI_PROBE.
inline constexpr std::string_view padding_support = R"(#ifndef CLABI_PADDING
#if defined(__has_attribute) && !defined(CLABI_PROBE)
#define CLABI_PADDING __attribute__((unavailable("it is padding; initialise this struct by member name, as in {.first = 1, .second = 2}")))
#else
#define CLABI_PADDING
#endif
#endif
)";

/// The typedef of one struct, with the offsets, size and alignment of `layout`. A gap becomes a
/// member only if no alignment can make it. Members that overlap become a union.
std::string struct_text(const Layout& layout, const Declarations& declarations, TailPadding tail);

}  // namespace clabi::detail
