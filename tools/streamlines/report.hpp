#pragma once

#include <string>
#include <vector>

#include "streamlines/tally.hpp"

namespace clabi::tools {

struct Seconds {
  double read = 0;
  double build = 0;
  double upload = 0;
  double trace = 0;
  double write = 0;
};

/// What one MPI rank did.
struct RankReport {
  std::string host;
  std::string device;
  Tally tally;
};

/// Such as "1 line" or "2 lines".
std::string counted(std::size_t count, std::string_view noun);

/// Such as "x 0 to 32, y 0 to 32, z 0 to 0".
std::string describe_bounds(const Box& box);

std::string describe_grid(const Grid& grid);

/// The counts of lines, points and reasons in one sentence.
std::string describe_lines(const Tally& tally);

void print_run_as_json(const std::string& device, const Tally& tally, const Seconds& seconds,
                       const std::vector<std::string>& explanation,
                       const std::vector<RankReport>& ranks);

}  // namespace clabi::tools
