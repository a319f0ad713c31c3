#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clabi::detail {

/// The path that UTF-8 text names. On Windows, a path's own constructor may assume another
/// encoding.
inline std::filesystem::path path_of(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace clabi::detail
