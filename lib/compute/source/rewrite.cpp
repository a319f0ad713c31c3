#include "compute/source/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "compute/source/source_text.hpp"
#include "layout/declarations.hpp"
#include "layout/leaves.hpp"
#include "support/text.hpp"

namespace clabi::detail {

const std::string_view range_macros = R"(
#define CLABI_ON_AXIS(v, d) (size_t)((d) == 0 ? (v).x : (d) == 1 ? (v).y : (d) == 2 ? (v).z : 1)
#define clabi_get_global_size(d) CLABI_ON_AXIS(clabi_items, d)
#define clabi_get_num_groups(d) CLABI_ON_AXIS((clabi_items + clabi_group - 1) / clabi_group, d)
#define clabi_get_group_id(d) (get_global_id(d) / CLABI_ON_AXIS(clabi_group, d))
#define clabi_get_global_offset(d) ((size_t)0)
)";

namespace {

constexpr std::array<std::string_view, 4> range_functions{"get_global_size", "get_num_groups",
                                                          "get_group_id", "get_global_offset"};

bool mentions_range_function(std::string_view token) {
  return std::ranges::any_of(range_functions, [&](std::string_view name) {
    return is_directive(token) ? contains(token, name) : token == name;
  });
}

bool lies_in(Tokens part, std::string_view token) {
  return !part.empty() && token.data() >= part.front().data() && token.data() <= part.back().data();
}

/// One kernel's text, and replacements for tokens.
class Editor {
 public:
  Editor(std::string_view source, std::string_view kernel)
      : source_(source),
        kernel_(kernel),
        tokens_(tokenize(source)),
        functions_(find_functions(tokens_)) {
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
  Tokens tokens() const { return tokens_; }

  bool is_in_own_body(std::string_view token) const {
    return std::ranges::any_of(definitions_, [&](auto* own) { return lies_in(own->body, token); });
  }

  bool is_in_other_kernel(std::string_view token) const {
    return std::ranges::any_of(functions_, [&](const FunctionText& function) {
      return function.name != kernel_ && function.says_kernel() && !is_directive(token) &&
             (lies_in(function.body, token) || lies_in(function.prefix, token));
    });
  }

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
  std::string_view kernel_;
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

bool could_notice_pieces(std::string_view token) {
  return mentions_range_function(token) || !included_file(token).empty();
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
    for (const Tokens parameter : function->each_parameter()) {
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

bool notices_pieces(std::string_view source, std::string_view kernel) {
  const Editor editor(source, kernel);
  return std::ranges::any_of(editor.tokens(), [&](std::string_view token) {
    return could_notice_pieces(token) && !editor.is_in_other_kernel(token);
  });
}

std::optional<std::string> with_range_parameters(std::string_view source, std::string_view kernel) {
  Editor editor(source, kernel);
  if (!editor.can_change_signature()) return std::nullopt;
  for (const std::string_view token : editor.tokens()) {
    // The groups at the edge are smaller.
    if (token == "reqd_work_group_size") editor.replace(token, "work_group_size_hint");
    if (!could_notice_pieces(token) || editor.is_in_other_kernel(token)) continue;
    if (is_directive(token) || !editor.is_in_own_body(token)) return std::nullopt;
    editor.replace(token, fmt::format("clabi_{}", token));
  }
  for (const FunctionText* function : editor.definitions()) {
    const Tokens list = function->parameters;
    const bool says_void = list.size() == 3 && list[1] == "void";
    if (says_void) editor.replace(list[1], "");
    editor.replace(list.back(), fmt::format("{}uint4 clabi_items, uint4 clabi_group)",
                                            says_void || list.size() == 2 ? "" : ", "));
  }
  return editor.result();
}

}  // namespace clabi::detail
