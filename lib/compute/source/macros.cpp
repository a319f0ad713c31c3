#include "compute/source/macros.hpp"

#include <algorithm>
#include <utility>

#include "clabi/error.hpp"

namespace clabi::detail {
namespace {

/// Ends a runaway expansion, which the driver's own preprocessor would have had to stop too.
constexpr std::size_t most_expansions = std::size_t{1} << 24U;

/// The tokens after a directive's first #. Here # and ## are operators.
std::vector<std::string_view> directive_tokens(std::string_view directive) {
  std::vector<std::string_view> tokens = tokenize(directive.substr(1));
  if (!tokens.empty() && is_directive(tokens.back())) {
    const std::string_view rest = tokens.back();
    tokens.back() = rest.substr(0, rest.starts_with("##") ? 2 : 1);
    const auto more = directive_tokens(rest.substr(tokens.back().size() - 1));
    tokens.insert(tokens.end(), more.begin(), more.end());
  }
  std::erase(tokens, "\\");
  return tokens;
}

/// Takes a call's brackets and arguments off the end of `pending`. The last of `count` arguments
/// gets any that are left over.
std::vector<std::vector<std::string_view>> take_arguments(std::vector<std::string_view>& pending,
                                                          std::size_t count) {
  std::vector<std::vector<std::string_view>> arguments(1);
  pending.pop_back();
  for (int depth = 0; !pending.empty();) {
    const std::string_view token = pending.back();
    pending.pop_back();
    if (token == "(") ++depth;
    if (token == ")" && --depth < 0) break;
    if (token == "," && depth == 0 && arguments.size() < count) {
      arguments.emplace_back();
    } else if (!is_directive(token)) {
      arguments.back().push_back(token);
    }
  }
  arguments.resize(count);
  return arguments;
}

}  // namespace

void MacroExpander::follow(std::string_view directive) {
  const TokenList tokens = directive_tokens(directive);
  if (tokens.size() < 2) return;
  if (tokens[0] == "undef") macros_.erase(tokens[1]);
  if (tokens[0] != "define") return;
  Macro macro;
  macro.takes_arguments = tokens.size() > 2 && tokens[2] == "(" && touch(tokens[1], tokens[2]);
  const Tokens list = macro.takes_arguments ? bracketed(tokens, 2) : Tokens{};
  for (const Tokens parameter : list_items(list)) {
    macro.parameters.push_back(parameter[0] == "." ? "__VA_ARGS__" : parameter[0]);
  }
  macro.body.assign(tokens.begin() + 2 + std::ssize(list), tokens.end());
  macros_[tokens[1]] = std::move(macro);
}

MacroExpander::TokenList MacroExpander::substitute(const Macro& macro,
                                                   const std::vector<TokenList>& arguments) {
  const TokenList& body = macro.body;
  TokenList result;
  // Where the left operand of a ## begins in the result. That operand may be empty.
  std::size_t operand = 0;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (is_directive(body[i])) continue;
    const std::string_view before = i > 0 ? body[i - 1] : "";
    TokenList piece{body[i]};
    const auto index = std::ranges::find(macro.parameters, body[i]) - macro.parameters.begin();
    if (index < std::ssize(arguments)) {
      piece = arguments[static_cast<std::size_t>(index)];
      const bool is_pasted = before == "##" || (i + 1 < body.size() && body[i + 1] == "##");
      if (!is_pasted) piece = before == "#" ? TokenList{"\"\""} : expand(piece);
    }
    if (before != "##") {
      operand = result.size();
    } else if (result.size() > operand && !piece.empty() && result.back() != ",") {
      result.back() = pasted_.emplace_back(std::string(result.back()).append(piece.front()));
      piece.erase(piece.begin());
    }
    result.insert(result.end(), piece.begin(), piece.end());
  }
  return result;
}

std::vector<std::string_view> MacroExpander::expand(Tokens tokens) {
  TokenList result;
  // The next token is the last, so that an expansion can be pushed back and read again.
  TokenList pending(tokens.rbegin(), tokens.rend());
  // Each open expansion's macro, and how many tokens are pending when it ends.
  std::vector<std::pair<std::string_view, std::size_t>> open;
  for (;;) {
    for (; !open.empty() && pending.size() <= open.back().second; open.pop_back()) {
      expanding_.erase(open.back().first);
    }
    if (pending.empty()) return result;
    const std::string_view token = pending.back();
    pending.pop_back();
    const auto found = expanding_.contains(token) ? macros_.end() : macros_.find(token);
    const bool is_called = !pending.empty() && pending.back() == "(";
    if (is_directive(token)) {
      follow(token);
    } else if (found == macros_.end() || (found->second.takes_arguments && !is_called)) {
      result.push_back(token);
    } else if (++expansions_ > most_expansions) {
      throw InputError("the macro " + std::string(token) + " expands without end; simplify it");
    } else {
      const Macro& macro = found->second;
      const TokenList expansion =
          substitute(macro, macro.takes_arguments ? take_arguments(pending, macro.parameters.size())
                                                  : std::vector<TokenList>{});
      open.emplace_back(token, pending.size());
      expanding_.insert(token);
      pending.insert(pending.end(), expansion.rbegin(), expansion.rend());
    }
  }
}

}  // namespace clabi::detail
