#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clabi/io/read.hpp"
#include "clabi/trace/options.hpp"

namespace clabi::tools {

/// Seeds are numbered in the order of these members.
struct SeedRequest {
  /// Two or three coordinates each.
  std::vector<std::vector<double>> points;
  /// Two or three counts.
  std::vector<std::size_t> lattice;
  std::optional<std::size_t> random;
};

struct Arguments {
  std::filesystem::path field;
  std::string example;
  std::filesystem::path output;
  ReadOptions reading;
  SeedRequest seeds;
  TraceOptions tracing;
  std::optional<std::size_t> explain;
  std::string device;
  bool info = false;
  bool list_devices = false;
  bool json = false;
  bool quiet = false;
};

/// Returns nothing once it has answered --help or --version. Throws InputError.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace clabi::tools
