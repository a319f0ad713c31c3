#pragma once

// The Windows API without its macros min and max.

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <system_error>

namespace clabi::detail {

inline std::error_code last_windows_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

}  // namespace clabi::detail
