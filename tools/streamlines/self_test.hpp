#pragma once

#include <string>

namespace clabi::tools {

/// Traces lines whose ends are known on each device that `selector` names, and prints a row for
/// each. Throws DeviceError at the end if any was wrong.
void self_test(const std::string& selector);

}  // namespace clabi::tools
