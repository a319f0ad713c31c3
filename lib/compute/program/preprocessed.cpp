#include "compute/program/preprocessed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compute/source/includes.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Such as "ifdef". It is empty for a token that is no directive.
std::string_view directive_name(std::string_view token) {
  if (!is_directive(token)) return {};
  const std::vector<std::string_view> words = tokenize(token.substr(1));
  return words.empty() ? std::string_view() : words.front();
}

bool opens_branch(std::string_view name) {
  return name.starts_with("if") || name.starts_with("el");
}

/// A source of the directives alone. It has a kernel clabi_branch_N_ for each branch that is
/// taken, where N is the index of the token that opens the branch. Empty if there is no branch.
std::string branch_probe(Tokens tokens) {
  std::string directives;
  std::string kernels;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view name = directive_name(tokens[i]);
    if (name.empty() || name == "pragma") continue;
    directives += fmt::format("{}\n", tokens[i]);
    if (!opens_branch(name)) continue;
    directives += fmt::format("#define CLABI_TOOK_{}\n", i);
    kernels += fmt::format(
        "#ifdef CLABI_TOOK_{0}\n__kernel void clabi_branch_{0}_(int clabi_n) {{}}\n#endif\n", i);
  }
  if (kernels.empty()) return {};
  return directives + kernels + "__kernel void clabi_branches(int clabi_n) {}\n";
}

/// Every function that has a body. The tokens hold no directive, so their brackets match.
std::vector<FunctionText> function_definitions(Tokens tokens) {
  std::vector<FunctionText> functions;
  for (std::size_t i = 0; (i = past_attributes(tokens, i)) + 1 < tokens.size(); ++i) {
    if (!is_word(tokens[i]) || tokens[i + 1] != "(") continue;
    const Tokens parameters = bracketed(tokens, i + 1);
    const std::size_t next = past_attributes(tokens, i + 1 + parameters.size());
    if (next >= tokens.size() || tokens[next] != "{") continue;
    functions.push_back({{}, tokens[i], parameters, bracketed(tokens, next)});
    i = next + functions.back().body.size() - 1;
  }
  return functions;
}

}  // namespace

std::optional<std::string> whole_text(const Device& device, const Source& source) {
  Included included = with_includes(source.text, source.flags);
  if (included.is_ambiguous) return std::nullopt;
  // A header that C++ shares often includes its own files in a branch that OpenCL does not take.
  std::string probe;
  bool lacks_file = false;
  for (const std::string_view token : tokenize(included.text)) {
    const std::string_view name = directive_name(token);
    if (name.empty() || name == "pragma") continue;
    lacks_file |= name.starts_with("include");
    probe += fmt::format("{}\n", name.starts_with("include") ? "#define CLABI_LACKS_FILE" : token);
  }
  if (!lacks_file) return std::move(included.text);
  if (reads_other_files({"", source.flags})) return std::nullopt;
  probe +=
      "#ifdef CLABI_LACKS_FILE\n#define clabi_whole clabi_lacking\n#endif\n"
      "__kernel void clabi_whole(int clabi_n) {}\n";
  if (!contains(try_build(device, {probe, source.flags}).value_or(""), "clabi_whole"))
    return std::nullopt;
  return std::move(included.text);
}

Preprocessed::Preprocessed(const Device& device, const Source& source)
    : defines_(defines_in(source.flags)), text_(with_includes(source.text, source.flags).text) {
  const std::vector<std::string_view> all = tokenize(text_);
  const std::string probe = branch_probe(all);
  const std::optional<std::string> taken =
      probe.empty() ? "" : try_build(device, {probe, source.flags});
  is_whole_ = taken.has_value();

  std::vector<std::string_view> active = tokenize(defines_);
  std::vector<bool> branches{true};
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string_view name = directive_name(all[i]);
    if ((name == "endif" || name.starts_with("el")) && branches.size() > 1) branches.pop_back();
    if (opens_branch(name)) {
      branches.push_back(!taken || contains(*taken, fmt::format("clabi_branch_{}_", i)));
    } else if (branches.back()) {
      active.push_back(all[i]);
      if (name.starts_with("include")) is_whole_ = false;
    }
  }
  tokens_ = macros_.expand(active);
  functions_ = function_definitions(tokens_);
}

std::vector<const FunctionText*> Preprocessed::definitions(std::string_view name) const {
  std::vector<const FunctionText*> found;
  for (const FunctionText& function : functions_) {
    if (function.name == name) found.push_back(&function);
  }
  return found;
}

std::vector<std::string_view> Preprocessed::reached_from(std::string_view kernel) const {
  if (definitions(kernel).empty()) return tokens_;
  std::vector<std::string_view> reached{kernel};
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (!seen.insert(reached[i]).second) continue;
    for (const FunctionText* function : definitions(reached[i])) {
      reached.insert(reached.end(), function->parameters.begin(), function->parameters.end());
      reached.insert(reached.end(), function->body.begin(), function->body.end());
    }
  }
  reached.erase(reached.begin());
  return reached;
}

}  // namespace clabi::detail
