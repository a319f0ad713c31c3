// Preloaded by test_all_devices.py. No program builds on a platform's second device.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, void(CL_CALLBACK* pfn_notify)(cl_program, void*),
                      void* user_data) {
  cl_platform_id platform = nullptr;
  cl_device_id all[2] = {};
  clGetDeviceInfo(device_list[0], CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, all, nullptr);
  if (device_list[0] == all[1]) return CL_COMPILER_NOT_AVAILABLE;
  const auto real = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  return real(program, num_devices, device_list, options, pfn_notify, user_data);
}
