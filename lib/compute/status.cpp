#include "compute/status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clabi/error.hpp"

namespace clabi::detail {
namespace {

struct Status {
  int code;
  std::string_view name;
  std::string_view usual_cause;
};

constexpr auto statuses = std::to_array<Status>({
    {-1, "CL_DEVICE_NOT_FOUND", "the platform has no device of that type"},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "another process holds the device exclusively"},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "the driver was installed without its compiler"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "the device is out of memory; drivers often allocate on a buffer's first use"},
    {-5, "CL_OUT_OF_RESOURCES",
     "an earlier kernel went out of bounds or ran until the GPU was reset, or a group needs too "
     "many registers or too much local memory"},
    {-6, "CL_OUT_OF_HOST_MEMORY", "the host is out of memory or address space"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "the queue has no profiling, or the command has not ended"},
    {-8, "CL_MEM_COPY_OVERLAP", "source and destination overlap"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "the two images have different formats"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED", "the device lacks this channel order or type"},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "the source has errors, which the build log lists"},
    {-12, "CL_MAP_FAILURE", "the host has no room to map the buffer"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "a sub-buffer does not start on the device's base alignment"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "a command that this one waited for has failed"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "the source has errors, which the build log lists"},
    {-16, "CL_LINKER_NOT_AVAILABLE", "the driver was installed without its linker"},
    {-17, "CL_LINK_PROGRAM_FAILURE", "a function is missing or defined twice"},
    {-18, "CL_DEVICE_PARTITION_FAILED", "the device cannot be split further"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
     "the program came from a binary or was built without -cl-kernel-arg-info"},
    {-30, "CL_INVALID_VALUE", "a size, offset or flag is out of range"},
    {-31, "CL_INVALID_DEVICE_TYPE", "the device type is none of OpenCL's"},
    {-32, "CL_INVALID_PLATFORM", "the handle is not a platform, or its driver did not load"},
    {-33, "CL_INVALID_DEVICE", "the device does not belong to this context"},
    {-34, "CL_INVALID_CONTEXT",
     "objects of different contexts were mixed, or the context was released"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "the device lacks a queue property"},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "the queue was released, or an earlier kernel crashed it by going out of bounds"},
    {-37, "CL_INVALID_HOST_PTR", "a host pointer and the flags that go with it disagree"},
    {-38, "CL_INVALID_MEM_OBJECT", "the handle is not a buffer or image, or was released"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "the channel order and type do not go together"},
    {-40, "CL_INVALID_IMAGE_SIZE", "the image is empty or larger than the device allows"},
    {-41, "CL_INVALID_SAMPLER", "the handle is not a sampler, or was released"},
    {-42, "CL_INVALID_BINARY", "the binary is damaged or was built for another device or driver"},
    {-43, "CL_INVALID_BUILD_OPTIONS", "the compiler does not know one of the flags"},
    {-44, "CL_INVALID_PROGRAM", "the handle is not a program, or was released"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "the program was not built for this device"},
    {-46, "CL_INVALID_KERNEL_NAME", "the program has no kernel of that name"},
    {-47, "CL_INVALID_KERNEL_DEFINITION", "the kernel's parameters differ between devices"},
    {-48, "CL_INVALID_KERNEL", "the handle is not a kernel, or was released"},
    {-49, "CL_INVALID_ARG_INDEX", "the kernel has fewer parameters"},
    {-50, "CL_INVALID_ARG_VALUE",
     "the argument does not suit its parameter's address space or access"},
    {-51, "CL_INVALID_ARG_SIZE", "the argument's size differs between host and device"},
    {-52, "CL_INVALID_KERNEL_ARGS", "an argument was not set"},
    {-53, "CL_INVALID_WORK_DIMENSION", "a range has one, two or three dimensions"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "the group is too large for the kernel, does not divide the range, or differs from "
     "reqd_work_group_size"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE", "the group is too large in one dimension"},
    {-56, "CL_INVALID_GLOBAL_OFFSET", "offset and range together overflow"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", "an event in the list is null or was released"},
    {-58, "CL_INVALID_EVENT", "the handle is not an event, or was released"},
    {-59, "CL_INVALID_OPERATION", "the device lacks the feature, or the object's state forbids it"},
    {-60, "CL_INVALID_GL_OBJECT", "the OpenGL object does not exist or has no storage"},
    {-61, "CL_INVALID_BUFFER_SIZE",
     "the buffer is empty or passes the device's largest allocation"},
    {-62, "CL_INVALID_MIP_LEVEL", "the OpenGL texture has no such level"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", "the range is empty or too large"},
    {-64, "CL_INVALID_PROPERTY", "a property is unknown or given twice"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's type, size and pitch do not go together"},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "the compiler does not know one of the flags"},
    {-67, "CL_INVALID_LINKER_OPTIONS", "the linker does not know one of the flags"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "the device has too few compute units for that split"},
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe's packet size or count is out of range"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "the argument is not a device-side queue"},
    {-71, "CL_INVALID_SPEC_ID", "the module has no such specialisation constant"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "an argument is larger than the kernel allows"},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
     "the OpenGL context is not current or is on another device"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed"},
    {-9999, "NVIDIA's illegal access", "an earlier kernel read or wrote out of bounds"},
});

}  // namespace

std::string explain_status(int status) {
  const auto* found = std::ranges::find(statuses, status, &Status::code);
  if (found == statuses.end()) return fmt::format("status {}, which is the driver's own", status);
  return fmt::format("{} ({}). Usual cause: {}", found->name, status, found->usual_cause);
}

void throw_status(int status, std::string_view action) {
  throw DeviceError(fmt::format("OpenCL failed to {}: {}", action, explain_status(status)));
}

}  // namespace clabi::detail
