#pragma once

#include "compute/verify/signature.hpp"

namespace clabi::detail {

/// Throws LayoutError if the kernel, or a function that it hands an image to, reads or writes that
/// image with the function for another pixel type. Drivers give garbage for that, and no error.
void check_image_functions(const ProgramState& program, const Signature& signature);

}  // namespace clabi::detail
