#pragma once

// Headers that exist only in memory, for those that this machine lacks.

#include <string>
#include <vector>

namespace clabi::tools {

struct VirtualFile {
  std::string path;
  std::string text;
};

inline constexpr const char* opencl_stand_in_folder = "/clabi-stand-ins/opencl";
inline constexpr const char* standard_stand_in_folder = "/clabi-stand-ins/standard";

/// The files in both folders.
std::vector<VirtualFile> stand_in_headers();

}  // namespace clabi::tools
