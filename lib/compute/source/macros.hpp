#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compute/source/source_text.hpp"

namespace clabi::detail {

/// Expands macros so that clabi can read a source. The result is never compiled as a whole, so a
/// stringified argument is left empty.
class MacroExpander {
 public:
  /// Follows #define and #undef, and drops every directive. The result points into `tokens`' text
  /// and into this object.
  std::vector<std::string_view> expand(Tokens tokens);

 private:
  using TokenList = std::vector<std::string_view>;

  struct Macro {
    bool takes_arguments = false;
    TokenList parameters;
    TokenList body;
  };

  void follow(std::string_view directive);
  TokenList substitute(const Macro& macro, const std::vector<TokenList>& arguments);

  std::map<std::string_view, Macro> macros_;
  /// A macro is not expanded again within its own expansion.
  std::set<std::string_view> expanding_;
  std::deque<std::string> pasted_;
  std::size_t expansions_ = 0;
};

}  // namespace clabi::detail
