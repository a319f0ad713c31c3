// Stands in for the OpenCL headers where they are not installed, with their data types alone.
#ifndef CLABI_OPENCL_TYPES_H
#define CLABI_OPENCL_TYPES_H

#include <stddef.h>
#include <stdint.h>

// As in Khronos's cl_platform.h, the vectors get no alignment from Microsoft's compiler.
#ifdef _MSC_VER
#define CL_ALIGNED(bytes)
#else
#define CL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif

#define CLABI_VECTOR(name, length)                    \
  typedef union {                                     \
    name CL_ALIGNED(length * sizeof(name)) s[length]; \
  } name##length;

#define CLABI_TYPES(type, name) \
  typedef type name;            \
  CLABI_VECTOR(name, 2)         \
  CLABI_VECTOR(name, 4) CLABI_VECTOR(name, 8) CLABI_VECTOR(name, 16) typedef name##4 name##3;

CLABI_TYPES(int8_t, cl_char)
CLABI_TYPES(uint8_t, cl_uchar)
CLABI_TYPES(int16_t, cl_short)
CLABI_TYPES(uint16_t, cl_ushort)
CLABI_TYPES(int32_t, cl_int)
CLABI_TYPES(uint32_t, cl_uint)
CLABI_TYPES(int64_t, cl_long)
CLABI_TYPES(uint64_t, cl_ulong)
CLABI_TYPES(uint16_t, cl_half)
CLABI_TYPES(float, cl_float)
CLABI_TYPES(double, cl_double)

typedef cl_uint cl_bool;
typedef cl_ulong cl_bitfield, cl_device_type, cl_mem_flags;
typedef struct _cl_platform_id* cl_platform_id;
typedef struct _cl_device_id* cl_device_id;
typedef struct _cl_context* cl_context;
typedef struct _cl_command_queue* cl_command_queue;
typedef struct _cl_mem* cl_mem;
typedef struct _cl_program* cl_program;
typedef struct _cl_kernel* cl_kernel;
typedef struct _cl_event* cl_event;
typedef struct _cl_sampler* cl_sampler;

#endif
