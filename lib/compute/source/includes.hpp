#pragma once

#include <string>
#include <string_view>

namespace clabi::detail {

struct Included {
  /// The source, with the text of each included file in place of its #include. An #include stays
  /// if its file is not found.
  std::string text;
  /// Some name fits two files, of which drivers may take either.
  bool is_ambiguous = false;
};

/// Files are looked for as a compiler with `flags` would.
Included with_includes(std::string_view source, const std::string& flags);

/// The macros that `flags` define, as #define lines.
std::string defines_in(const std::string& flags);

}  // namespace clabi::detail
