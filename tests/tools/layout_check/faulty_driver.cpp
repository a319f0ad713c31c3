// Preloaded by the tests of clabi-layout-check. It gives any driver the fault that FAULT names,
// for arguments of 12 bytes.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const auto real = reinterpret_cast<decltype(&clSetKernelArg)>(dlsym(RTLD_NEXT, "clSetKernelArg"));
  unsigned char bytes[12];
  if (size != sizeof bytes) return real(kernel, index, size, value);
  const char* fault = std::getenv("FAULT");
  if (std::strcmp(fault, "refuse") == 0) return CL_INVALID_ARG_SIZE;
  if (std::strcmp(fault, "crash") == 0) std::abort();
  if (std::strcmp(fault, "hang") == 0) pause();
  std::memcpy(bytes, value, size);
  bytes[4] ^= 1U;
  return real(kernel, index, size, bytes);
}
