#pragma once

// The records of a Tecplot ASCII file: its variables, and what each zone holds.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/tecplot/tecplot_words.hpp"

namespace clabi::detail {

struct TecplotZone {
  /// The zone's settings, such as I=63, by their names in lower case.
  std::map<std::string, std::string> settings;
  std::uint64_t line = 0;
  TextFile::Mark data;
  std::uint64_t numbers = 0;
  std::uint64_t last_line = 0;
};

struct TecplotOutline {
  std::vector<std::string> variables;
  std::vector<TecplotZone> zones;
};

/// Whether the file begins as Tecplot's do. If so, `text` is left at its first record.
bool find_tecplot_start(TextFile& text);

/// Reads to the end of the file. There is at least one zone.
TecplotOutline read_tecplot_outline(TecplotWords& words);

}  // namespace clabi::detail
