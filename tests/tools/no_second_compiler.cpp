// Preloaded by test_all_devices.py. No program builds on a platform's second device.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  cl_platform_id platform = nullptr;
  cl_device_id all[2] = {};
  clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, all, nullptr);
  if (devices[0] == all[1]) return CL_COMPILER_NOT_AVAILABLE;
  const auto real = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  return real(program, count, devices, options, notify, data);
}
