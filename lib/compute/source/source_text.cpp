#include "compute/source/source_text.hpp"

#include <algorithm>

#include "clabi/layout/detail/names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The length of the line that `text` starts with, and of those that continue it.
std::size_t logical_line(std::string_view text, bool may_hold_comments);

std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return logical_line(text, false);
  if (!text.starts_with("/*")) return 0;
  const std::size_t end = text.find("*/", 2);
  return end == std::string_view::npos ? text.size() : end + 2;
}

std::size_t literal_length(std::string_view text) {
  std::size_t i = 1;
  for (; i < text.size() && text[i] != text[0] && text[i] != '\n'; ++i) {
    if (text[i] == '\\') ++i;
  }
  return i < text.size() && text[i] == text[0] ? i + 1 : 1;
}

std::size_t logical_line(std::string_view text, bool may_hold_comments) {
  std::size_t i = 0;
  while (i < text.size() && text[i] != '\n') {
    const std::string_view rest = text.substr(i);
    std::size_t length = rest.starts_with("\\\r\n") ? 3 : rest.starts_with("\\\n") ? 2 : 1;
    if (may_hold_comments) {
      length = rest[0] == '"' ? literal_length(rest) : std::max(length, comment_length(rest));
    }
    i += length;
  }
  return i;
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '#') return logical_line(text, true);
  if (text[0] == '"' || text[0] == '\'') return literal_length(text);
  const auto* end = std::ranges::find_if_not(text, is_identifier_character);
  return std::max<std::size_t>(1, static_cast<std::size_t>(end - text.begin()));
}

bool is_kernel_word(std::string_view token) { return token == "kernel" || token == "__kernel"; }

}  // namespace

std::vector<std::string_view> tokenize(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    std::size_t length = is_space(source[0]) ? 1 : comment_length(source);
    if (length == 0) length = tokens.emplace_back(source.substr(0, token_length(source))).size();
    source.remove_prefix(length);
  }
  return tokens;
}

bool is_word(std::string_view token) { return is_identifier_character(token[0]); }

std::string_view included_file(std::string_view token) {
  if (!is_directive(token) || !trimmed(token.substr(1)).starts_with("include")) return {};
  const auto pieces = split(token, "<>\"");
  return pieces.size() > 2 ? pieces[1] : token;
}

Tokens bracketed(Tokens tokens, std::size_t start) {
  const std::string_view open = tokens[start];
  const std::string_view close = open == "{" ? "}" : open == "[" ? "]" : ")";
  int depth = 0;
  for (std::size_t i = start; i < tokens.size(); ++i) {
    if (tokens[i] == open) ++depth;
    if (tokens[i] == close && --depth == 0) return tokens.subspan(start, i + 1 - start);
  }
  return tokens.subspan(start);
}

std::vector<Tokens> list_items(Tokens list) {
  std::vector<Tokens> items;
  std::size_t start = 1;
  for (std::size_t i = 1; i < list.size(); ++i) {
    if (list[i] == "(" || list[i] == "{" || list[i] == "[") {
      i += bracketed(list, i).size() - 1;
    } else if (list[i] == "," || i + 1 == list.size() || is_directive(list[i])) {
      if (i > start) items.push_back(list.subspan(start, i - start));
      start = i + 1;
    }
  }
  return items;
}

std::size_t past_attributes(Tokens tokens, std::size_t i) {
  while (i + 1 < tokens.size() && (is_directive(tokens[i]) || tokens[i] == "__attribute__")) {
    i += is_directive(tokens[i]) ? 1 : 1 + bracketed(tokens, i + 1).size();
  }
  return i;
}

std::vector<FunctionText> find_functions(Tokens tokens) {
  std::vector<FunctionText> functions;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == ";" || tokens[i] == "}") start = i + 1;
    if (tokens[i] != "void") continue;
    std::size_t name = past_attributes(tokens, i + 1);
    if (name < tokens.size() && is_kernel_word(tokens[name])) ++name;
    if (name + 1 >= tokens.size() || !is_word(tokens[name]) || tokens[name + 1] != "(") continue;
    const Tokens parameters = bracketed(tokens, name + 1);
    const std::size_t next = past_attributes(tokens, name + 1 + parameters.size());
    if (next >= tokens.size() || (tokens[next] != "{" && tokens[next] != ";")) continue;
    functions.push_back({tokens.subspan(start, name - start), tokens[name], parameters,
                         tokens[next] == "{" ? bracketed(tokens, next) : Tokens{}});
  }
  return functions;
}

}  // namespace clabi::detail
