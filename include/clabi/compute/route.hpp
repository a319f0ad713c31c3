#pragma once

#include <string>

namespace clabi {

/// How an argument reaches a kernel. The kernel's source reads the same either way.
struct Route {
  /// Whether the struct is sent in a buffer and copied on entry, because this driver cannot take it
  /// by value.
  bool through_buffer = false;
  /// Why the struct cannot be passed by value.
  std::string reason{};
};

}  // namespace clabi
