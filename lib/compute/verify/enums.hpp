#pragma once

#include "compute/verify/signature.hpp"

namespace clabi::detail {

/// Throws LayoutError if the source has its own form of an enum that the kernel takes, and gives an
/// enumerator another value than the host does.
void check_enums(const ProgramState& program, const Signature& signature);

}  // namespace clabi::detail
