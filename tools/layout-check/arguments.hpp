#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/tool.hpp"

namespace clabi::tools {

/// One --struct.
struct NamedPair {
  std::string host;
  /// The line of the host's declaration, or 0 for any line.
  unsigned line = 0;
  std::string device;
};

struct Arguments : CommonArguments {
  /// Paths are absolute.
  std::vector<std::string> host_files;
  std::vector<std::string> kernel_files;
  /// Both lists start with the flags that -I and -D give.
  std::vector<std::string> host_flags;
  std::vector<std::string> kernel_flags;
  /// The folder of a compile_commands.json.
  std::string database;
  std::string sysroot;
  std::vector<std::string> targets;
  std::vector<NamedPair> pairs;
  std::vector<std::string> ignored;
  std::vector<std::string> shapes;
  double timeout = 60;
  /// "opencl", "numpy" or empty.
  std::string emit;
  bool ignore_sign = false;
  bool verbose = false;
};

/// Returns nothing if the command line asked for help or the version, which have then been printed.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace clabi::tools
