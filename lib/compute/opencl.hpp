#pragma once

// CLHPP in a namespace of our own. Under its usual name the linker would merge our copy of its
// inline functions with an application's, which may have been built with other settings.

// A parent project's definitions reach our files too.
#undef CL_HPP_ENABLE_EXCEPTIONS
#undef __CL_ENABLE_EXCEPTIONS
#undef CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#undef CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#undef CL_HPP_USE_CL_SUB_GROUPS_KHR
#undef CL_HPP_USE_IL_KHR
#undef CL_HPP_MINIMUM_OPENCL_VERSION
#undef CL_HPP_TARGET_OPENCL_VERSION
#undef CL_TARGET_OPENCL_VERSION

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120

#define cl clabi_cl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl

namespace clabi {
namespace cl = clabi_cl;
}
