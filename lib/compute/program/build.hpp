#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "compute/opencl.hpp"
#include "compute/program/disk_cache.hpp"

namespace clabi::detail {

/// The whole input of the OpenCL compiler.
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
  /// The parameters of each kernel, by its name. Empty if the driver does not report them.
  std::map<std::string, std::vector<DeclaredParameter>> signatures;
};

bool reads_other_files(const Source& source);

/// Throws BuildError with the log.
cl::Program build(const Device& device, const Source& source);

/// Like build(), but takes the program from the disk cache if it is there, and stores it if not.
Built build_or_load(const Device& device, const Source& source);

/// Builds a source only to learn whether it builds, and keeps a success in the disk cache. Returns
/// the names of its kernels, or nothing after a build error.
std::optional<std::string> try_build(const Device& device, const Source& source);

/// The cache key for something made from `source` on `device`. It holds the included files too.
/// There is no key if one of them could change unseen.
std::optional<DiskCache::Fields> cache_key(const char* kind, const Device& device,
                                           const Source& source);

/// Throws InputError, which lists the program's kernels, if there is none of that name.
cl::Kernel make_kernel(const cl::Program& program, const std::string& name);

}  // namespace clabi::detail
