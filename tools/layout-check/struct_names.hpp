#pragma once

#include <string>
#include <string_view>

namespace clabi::tools {

/// Whether `qualified` is `wanted`, or ends in it after a scope. A leading "::" allows no scope.
inline bool name_matches(std::string_view qualified, std::string_view wanted) {
  if (wanted.starts_with("::")) return qualified == wanted.substr(2);
  return qualified == wanted || qualified.ends_with("::" + std::string(wanted));
}

}  // namespace clabi::tools
