#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "compute/disk_cache.hpp"
#include "compute/opencl.hpp"

namespace clabi::detail {

/// All that the OpenCL compiler is given.
struct Source {
  std::string text;
  std::string flags;
};

/// A kernel's parameter as the driver reports it.
struct DeclaredParameter {
  std::string name;
  /// Such as "float4*" or "image2d_t".
  std::string type;
  /// "private", "global", "constant" or "local". For an image, "read_only", "write_only" or
  /// "read_write".
  std::string space;
  bool is_const = false;
};

struct Built {
  cl::Program program;
  /// By kernel. Empty if the driver does not tell.
  std::map<std::string, std::vector<DeclaredParameter>> signatures;
};

bool reads_other_files(const Source& source);

/// Throws BuildError with the log.
cl::Program build(const Device& device, const Source& source);

/// The same by way of the disk cache.
Built build_or_load(const Device& device, const Source& source);

/// All that a result of `source` on `device` depends on. Nothing if it reads other files, which
/// could change unseen.
std::optional<DiskCache::Fields> cache_key(const char* kind, const Device& device,
                                           const Source& source);

/// Throws InputError with the names of the kernels that there are.
cl::Kernel make_kernel(const cl::Program& program, const std::string& name);

}  // namespace clabi::detail
