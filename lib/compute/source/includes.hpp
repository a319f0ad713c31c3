#pragma once

#include <string>
#include <string_view>

namespace clabi::detail {

/// `source` with the text of each included file in place of its #include. Files are looked for as
/// a compiler with `flags` would. An #include stays if its file is not found.
std::string with_includes(std::string_view source, const std::string& flags);

/// The macros that `flags` define, as #define lines.
std::string defines_in(const std::string& flags);

}  // namespace clabi::detail
