#pragma once

// Just enough reading of OpenCL C to find a kernel's parameters and body. It sees the text before
// the preprocessor does, so the driver has the last word on everything found here.

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace clabi::detail {

/// Views into the source: words, numbers, literals, single marks and whole directives.
using Tokens = std::span<const std::string_view>;

std::vector<std::string_view> tokenize(std::string_view source);

inline bool is_directive(std::string_view token) { return token.starts_with('#'); }
bool is_word(std::string_view token);
/// What an #include directive names, without its brackets. Empty for any other token.
std::string_view included_file(std::string_view token);

/// Whether nothing lies between two tokens in their text.
inline bool touch(std::string_view first, std::string_view second) {
  return first.data() + first.size() == second.data();
}

/// From the opening bracket at `start` through its partner, or to the end if it has none.
Tokens bracketed(Tokens tokens, std::size_t start);
/// What a pair of brackets holds, split at commas and directives.
std::vector<Tokens> list_items(Tokens list);
/// The index of the first token from `i` on that is no attribute or directive.
std::size_t past_attributes(Tokens tokens, std::size_t i);

struct FunctionText {
  /// The tokens before the name, from the end of the declaration before.
  Tokens prefix;
  std::string_view name;
  /// Both include their brackets. A prototype has no body.
  Tokens parameters;
  Tokens body;
};

/// The functions that return void, which all kernels do.
std::vector<FunctionText> find_functions(Tokens tokens);

}  // namespace clabi::detail
