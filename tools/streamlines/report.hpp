#pragma once

#include <map>
#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "clabi/field/streamlines.hpp"

namespace clabi::tools {

struct Seconds {
  double read = 0;
  double build = 0;
  double upload = 0;
  double trace = 0;
  double write = 0;
};

struct Tally {
  explicit Tally(const Streamlines& streamlines);

  std::size_t count(Reason reason) const {
    return reasons.contains(reason) ? reasons.at(reason) : 0;
  }

  std::size_t seeds;
  std::size_t points;
  /// Those that are not empty.
  std::size_t lines = 0;
  std::size_t steps = 0;
  /// Of the lines' ends. A seed outside has no ends, and counts once.
  std::map<Reason, std::size_t> reasons;
};

/// Such as "1 line" or "2 lines".
std::string counted(std::size_t count, std::string_view noun);

/// Such as "x 0 to 32, y 0 to 32, z 0 to 0".
std::string describe_bounds(const Box& box);

/// The counts of lines, points and reasons in one sentence.
std::string describe_lines(const Tally& tally);

void print_run_as_json(const Device& device, const Tally& tally, const Seconds& seconds,
                       const std::vector<std::string>& explanation);

}  // namespace clabi::tools
