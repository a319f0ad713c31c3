#pragma once

#include <string>
#include <vector>

namespace clabi::detail {

/// What a file says of the times of its snapshots.
struct SourceTimes {
  /// ReadOptions::select chooses among them by this name. It is empty if there is just one.
  std::string dimension{};
  std::size_t count = 1;
  /// One for each snapshot, or none. A reader may leave them out unless ReadOptions::series is set.
  std::vector<double> values{};
  /// As the file spells them.
  std::string unit{};
  std::string calendar{};
};

}  // namespace clabi::detail
