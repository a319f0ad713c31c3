#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "io/tecplot/tecplot_zone.hpp"

namespace clabi::detail {

/// What the tables of a file's zones share. Each thing is worked out once, on first use, so that a
/// zone that is not read needs no sense.
class TecplotFile {
 public:
  explicit TecplotFile(TextFile text);

  const ZoneLayout& layout(std::size_t zone);
  /// The zone that has the numbers of each of this zone's variables, and last that of its elements.
  const std::vector<std::size_t>& owners(std::size_t zone);
  /// Where each variable's numbers start if the zone is packed in blocks, and last where all end.
  const std::vector<TecplotWords::Place>& block_starts(std::size_t zone);

  TecplotWords words;
  const TecplotOutline outline;

 private:
  std::vector<std::size_t> find_owners(std::size_t zone);

  std::map<std::size_t, ZoneLayout> layouts_;
  std::map<std::size_t, std::vector<std::size_t>> owners_;
  std::map<std::size_t, std::vector<TecplotWords::Place>> block_starts_;
  std::size_t variable_count_ = 0;
};

}  // namespace clabi::detail
