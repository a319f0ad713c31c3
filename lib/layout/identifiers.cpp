#include "layout/identifiers.hpp"

#include <array>
#include <utility>

#include "clabi/layout/detail/names.hpp"

namespace clabi::detail {
namespace {

/// g++ and clang spell some types differently, and a kernel must see one name under both.
std::string in_common_spelling(std::string_view cpp_name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> spellings{
      {{"{anonymous}::", ""},
       {"(anonymous namespace)::", ""},
       {"long long unsigned int", "ulong"},
       {"unsigned long long", "ulong"},
       {"long unsigned int", "ulong"},
       {"unsigned long", "ulong"},
       {"long long", "long"},
       {"long int", "long"},
       {"short unsigned int", "ushort"},
       {"unsigned short", "ushort"},
       {"short int", "short"},
       {"unsigned int", "uint"},
       {"unsigned char", "uchar"}}};
  std::string name(cpp_name);
  for (const auto& [from, to] : spellings) {
    for (auto at = name.find(from); at != std::string::npos; at = name.find(from, at)) {
      name.replace(at, from.size(), to);
    }
  }
  return name;
}

/// Drops each "scope::", where a scope may be a template or a function with its arguments.
std::string without_scopes(std::string_view name) {
  std::string kept;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name.substr(i, 2) != "::") {
      kept += name[i];
      continue;
    }
    ++i;
    int depth = 0;
    while (!kept.empty()) {
      const char last = kept.back();
      if (last == '>' || last == ')') ++depth;
      if (depth == 0 && (last == '<' || last == ',')) break;
      if (last == '<' || last == '(') --depth;
      kept.pop_back();
    }
  }
  return kept;
}

std::string join_words(std::string_view text) {
  std::string identifier;
  bool between_words = false;
  for (const char c : text) {
    if (!is_identifier_character(c) && c != '-') {
      between_words = !identifier.empty();
      continue;
    }
    if (std::exchange(between_words, false)) identifier += '_';
    identifier += c == '-' ? 'm' : c;
  }
  return identifier;
}

}  // namespace

std::string short_identifier(std::string_view cpp_name) {
  return join_words(without_scopes(in_common_spelling(cpp_name)));
}

std::string qualified_identifier(std::string_view cpp_name) {
  return join_words(in_common_spelling(cpp_name));
}

}  // namespace clabi::detail
