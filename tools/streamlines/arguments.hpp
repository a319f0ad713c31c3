#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "clabi/io/picture.hpp"
#include "clabi/io/read.hpp"
#include "clabi/io/write.hpp"
#include "clabi/trace/options.hpp"
#include "common/tool.hpp"
#include "streamlines/seed_flags.hpp"

namespace clabi::tools {

struct Arguments : CommonArguments {
  std::filesystem::path field;
  std::string example;
  /// One of these two may be empty.
  std::filesystem::path output;
  std::filesystem::path picture;
  ReadOptions reading;
  SeedRequest seeds;
  DeviceLimits limits;
  TraceOptions tracing;
  WriteOptions writing;
  PictureOptions drawing;
  std::optional<std::size_t> explain;
  bool info = false;
  bool quiet = false;
};

/// Returns nothing once it has answered --help or --version. Throws InputError.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace clabi::tools
