// Preloaded by the fixture other_limits. It changes a real driver's answers, as the variables say.
// Those whose values are lists have an item for each of the platform's devices.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>

namespace {

const auto real_device_info =
    reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, "clGetDeviceInfo"));

/// The device's item in a variable's list, or an empty text.
std::string setting(const char* variable, cl_device_id device) {
  const char* list = std::getenv(variable);
  if (list == nullptr) return {};
  cl_platform_id platform = nullptr;
  std::array<cl_device_id, 4> all{};
  real_device_info(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  std::istringstream items(list);
  std::string item;
  for (cl_device_id each : all) {
    if (!std::getline(items, item, ',')) return {};
    if (each == device) break;
  }
  return item;
}

cl_int answer(const void* bytes, std::size_t size, void* to, std::size_t room, std::size_t* told) {
  if (to != nullptr) std::memcpy(to, bytes, std::min(size, room));
  if (told != nullptr) *told = size;
  return CL_SUCCESS;
}

}  // namespace

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  const char* name = std::getenv("PLATFORM");
  if (param_name == CL_PLATFORM_NAME && name != nullptr)
    return answer(name, std::strlen(name) + 1, param_value, param_value_size, param_value_size_ret);
  const auto real =
      reinterpret_cast<decltype(&clGetPlatformInfo)>(dlsym(RTLD_NEXT, "clGetPlatformInfo"));
  return real(platform, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void* param_value, size_t* param_value_size_ret) {
  struct Change {
    cl_device_info name;
    const char* variable;
    /// The size of the number, or 0 for a text.
    std::size_t size;
  };
  for (const Change& change :
       {Change{CL_DEVICE_OPENCL_C_VERSION, "LANGUAGE_VERSION", 0},
        Change{CL_DEVICE_PROFILE, "PROFILE", 0}, Change{CL_DEVICE_VENDOR, "VENDOR", 0},
        Change{CL_DEVICE_TYPE, "TYPE", 8}, Change{CL_DEVICE_MAX_COMPUTE_UNITS, "UNITS", 4},
        Change{CL_DEVICE_MAX_MEM_ALLOC_SIZE, "LARGEST_ALLOCATION", 8}}) {
    const std::string text = change.name == param_name ? setting(change.variable, device) : "";
    if (text.empty()) continue;
    const unsigned long long number = std::strtoull(text.c_str(), nullptr, 10);
    const bool is_text = change.size == 0;
    return answer(is_text ? static_cast<const void*>(text.c_str()) : &number,
                  is_text ? text.size() + 1 : change.size, param_value, param_value_size,
                  param_value_size_ret);
  }
  return real_device_info(device, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void* param_value, size_t* param_value_size_ret) {
  const auto real = reinterpret_cast<decltype(&clGetKernelWorkGroupInfo)>(
      dlsym(RTLD_NEXT, "clGetKernelWorkGroupInfo"));
  const cl_int status =
      real(kernel, device, param_name, param_value_size, param_value, param_value_size_ret);
  const std::string limit = setting("KERNEL_GROUP", device);
  if (param_name == CL_KERNEL_WORK_GROUP_SIZE && param_value != nullptr && !limit.empty())
    *static_cast<std::size_t*>(param_value) = std::stoul(limit);
  return status;
}
