#pragma once

#include <string>
#include <string_view>

namespace clabi::detail {

/// An OpenCL status with its name and usual causes.
std::string explain_status(int status);

[[noreturn]] void throw_status(int status, std::string_view action);

/// Throws DeviceError unless `status` is success. `action` completes "OpenCL failed to".
inline void check(int status, std::string_view action) {
  if (status != 0) throw_status(status, action);
}

}  // namespace clabi::detail
