#include "compute/source/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compute/source/source_text.hpp"
#include "layout/declarations.hpp"
#include "layout/leaves.hpp"

namespace clabi::detail {
namespace {

/// One kernel's text, and replacements for tokens.
class Editor {
 public:
  Editor(std::string_view source, std::string_view kernel)
      : source_(source), tokens_(tokenize(source)), functions_(find_functions(tokens_)) {
    std::size_t declarations = 0;
    for (const FunctionText& function : functions_) {
      if (function.name != kernel) continue;
      ++declarations;
      // A prototype would no longer match, and with no caller it is not needed.
      if (function.body.empty()) replace(function.name, fmt::format("clabi_prototype_{}", kernel));
      if (!function.body.empty()) definitions_.push_back(&function);
    }
    std::size_t uses = 0;
    for (std::size_t i = 0; i + 1 < tokens_.size(); ++i) {
      if (tokens_[i] == kernel && tokens_[i + 1] == "(") ++uses;
      if (is_directive(tokens_[i]) &&
          std::ranges::count(tokenize(tokens_[i].substr(1)), kernel) > 0)
        ++uses;
    }
    is_called_ = uses > declarations;
  }

  /// The kernel's definitions. There may be several, under #if.
  const std::vector<const FunctionText*>& definitions() const { return definitions_; }
  bool can_change_signature() const { return !definitions_.empty() && !is_called_; }

  void replace(std::string_view token, std::string text) {
    edits_[static_cast<std::size_t>(token.data() - source_.data())] = {token.size(),
                                                                       std::move(text)};
  }

  std::string result() const {
    std::string text;
    std::size_t copied = 0;
    for (const auto& [start, edit] : edits_) {
      text.append(source_.substr(copied, start - copied)).append(edit.second);
      copied = start + edit.first;
    }
    return text.append(source_.substr(copied));
  }

 private:
  std::string_view source_;
  std::vector<std::string_view> tokens_;
  std::vector<FunctionText> functions_;
  std::vector<const FunctionText*> definitions_;
  bool is_called_ = false;
  std::map<std::size_t, std::pair<std::size_t, std::string>> edits_;
};

/// Makes the body read through the pointer. That keeps its meaning only if it takes members; a
/// write to one then fails to compile.
bool read_in_place(Editor& editor, Tokens body, std::string_view name) {
  for (std::size_t i = 1; i + 1 < body.size(); ++i) {
    if (body[i] != name || body[i - 1] == "." || (body[i - 1] == ">" && body[i - 2] == "-"))
      continue;
    if (body[i + 1] != ".") return false;
    editor.replace(body[i], fmt::format("(*{}{})", routed_prefix, name));
  }
  return true;
}

/// Returns the statement that makes the private copy.
std::string make_pointer(Editor& editor, Tokens parameter, const Layout& layout) {
  const std::string pointer = fmt::format("{}{}", routed_prefix, parameter.back());
  std::string type;
  for (const std::string_view token : parameter.first(parameter.size() - 1)) {
    if (token != "private" && token != "__private" && token != "const")
      type += fmt::format("{} ", token);
    editor.replace(token, "");
  }
  editor.replace(parameter.back(), fmt::format("global const {}* restrict {}", type, pointer));
  return is_read_in_place(layout) ? "" : private_copy(type, layout, parameter.back(), pointer);
}

}  // namespace

bool is_read_in_place(const Layout& layout) { return holds(layout, needs_packing); }

std::string private_copy(std::string_view type, const Layout& layout, std::string_view name,
                         std::string_view pointer) {
  // A compiler may unroll an assignment, and for a large struct never finish.
  constexpr std::size_t largest_assigned = 1024;
  if (layout.size <= largest_assigned) return fmt::format(" {} {} = *{};", type, name, pointer);
  return fmt::format(
      " {0} {1}; for (uint clabi_i = 0; clabi_i < sizeof({1}) / 16; ++clabi_i) "
      "vstore16(vload16(clabi_i, (global const uchar*){2}), clabi_i, (uchar*)&{1});"
      " for (uint clabi_i = sizeof({1}) / 16 * 16; clabi_i < sizeof({1}); ++clabi_i) "
      "((uchar*)&{1})[clabi_i] = ((global const uchar*){2})[clabi_i];",
      type, name, pointer);
}

std::optional<std::string> with_routed_parameters(std::string_view source, std::string_view kernel,
                                                  const RoutedParameters& parameters) {
  Editor editor(source, kernel);
  RoutedParameters missing = parameters;
  for (const FunctionText* function : editor.definitions()) {
    std::string entry = "{";
    std::set<std::string> seen;
    for (const Tokens parameter : list_items(function->parameters)) {
      const std::string name(parameter.back());
      if (!parameters.contains(name) || parameter.size() < 2 ||
          !std::ranges::all_of(parameter, is_word)) {
        continue;
      }
      // Under #if, one copy could not serve two declarations.
      if (!seen.insert(name).second) return std::nullopt;
      if (is_read_in_place(*parameters.at(name)) && !read_in_place(editor, function->body, name))
        return std::nullopt;
      entry += make_pointer(editor, parameter, *parameters.at(name));
      missing.erase(name);
    }
    editor.replace(function->body.front(), entry);
  }
  if (!editor.can_change_signature() || !missing.empty()) return std::nullopt;
  return editor.result();
}

std::optional<std::string> with_range_parameters(std::string_view source, std::string_view kernel,
                                                 std::span<const std::string_view> calls) {
  Editor editor(source, kernel);
  if (!editor.can_change_signature()) return std::nullopt;
  for (const FunctionText* function : editor.definitions()) {
    for (const std::string_view token : function->body) {
      if (std::ranges::count(calls, token) > 0)
        editor.replace(token, fmt::format("clabi_{}", token));
    }
    const Tokens list = function->parameters;
    const bool says_void = list.size() == 3 && list[1] == "void";
    if (says_void) editor.replace(list[1], "");
    editor.replace(list.back(), fmt::format("{}uint4 clabi_items, uint4 clabi_group)",
                                            says_void || list.size() == 2 ? "" : ", "));
  }
  return editor.result();
}

}  // namespace clabi::detail
