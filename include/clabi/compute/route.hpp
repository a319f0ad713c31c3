#pragma once

#include <string>

namespace clabi {

/// How an argument reaches a kernel. The kernel's source reads the same either way.
struct Route {
  /// A struct that cannot go by value on this driver goes in a buffer, and is copied on entry.
  bool through_buffer = false;
  /// What is wrong with the direct way.
  std::string reason{};
};

}  // namespace clabi
