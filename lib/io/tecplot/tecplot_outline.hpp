#pragma once

// The records of a Tecplot ASCII file: its variables, and what each zone holds.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/tecplot/tecplot_words.hpp"

namespace clabi::detail {

struct TecplotZone {
  /// Empty if the zone has none of this name.
  std::string_view setting(const std::string& name) const {
    const auto found = settings.find(name);
    return found == settings.end() ? std::string_view() : found->second;
  }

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

/// Whether the file begins as Tecplot's do. If so, `text` is left at its first record, and
/// otherwise where it was.
bool find_tecplot_start(TextFile& text);

/// Reads to the end of the file. There is at least one zone.
TecplotOutline read_tecplot_outline(TecplotWords& words);

}  // namespace clabi::detail
