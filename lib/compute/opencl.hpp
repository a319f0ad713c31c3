#pragma once

// CLHPP in a namespace of our own. Under its usual name the linker would merge our copy of its
// inline functions with an application's, which may have been built with other settings.

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120

#define cl clabi_cl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl

namespace clabi {
namespace cl = clabi_cl;
}
