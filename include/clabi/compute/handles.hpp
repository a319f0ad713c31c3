#pragma once

// The handle types of <CL/cl.h>, so that clabi does not choose your OpenCL version for you.

// NOLINTBEGIN(readability-identifier-naming)
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_event = struct _cl_event*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;
// NOLINTEND(readability-identifier-naming)

namespace clabi::detail {

/// The library's way to the state behind a public class.
struct Access;

}  // namespace clabi::detail
