#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clabi/io/picture.hpp"
#include "clabi/io/read.hpp"
#include "clabi/io/write.hpp"
#include "clabi/trace/options.hpp"
#include "common/tool.hpp"
#include "streamlines/flags/seed_flags.hpp"
#include "streamlines/flags/time_flags.hpp"

namespace clabi::tools {

struct Arguments : CommonArguments {
  /// Several files are the parts of one field.
  std::vector<std::filesystem::path> fields;
  std::string example;
  bool self_test = false;
  /// One of these two may be empty.
  std::filesystem::path output;
  std::filesystem::path picture;
  ReadOptions reading;
  std::optional<Plane> slice;
  SeedRequest seeds;
  DeviceLimits limits;
  TraceOptions tracing;
  TimeRequest time;
  WriteOptions writing;
  PictureOptions drawing;
  std::optional<std::size_t> explain;
  bool info = false;
  bool quiet = false;
  /// The values of --attributes, before they were split at their commas.
  std::vector<std::string> attribute_lists;
};

/// Works out what is read, traced and written, from the attributes that `a.tracing` asks for.
void settle_attributes(Arguments& a);

/// Returns nothing once it has answered --help or --version. Throws InputError.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace clabi::tools
