#pragma once

// How a delimited table is written, worked out from its first lines.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/text_file.hpp"

namespace clabi::detail {

struct SampleLine {
  std::string text;
  TextFile::Mark mark;
};

/// The first lines that are not blank.
std::vector<SampleLine> sample_lines(TextFile& file);

struct Dialect {
  /// A space stands for any white space.
  char separator = ',';
  /// Of the commonest rows: which cells are mostly numbers or missing.
  std::vector<bool> numeric;
  /// Which are not always empty.
  std::vector<bool> used;
  /// How many of those cells remain without the ones at the end that are always empty.
  std::size_t filled = 0;
};

/// `numeric` is empty if no line has two numbers.
Dialect find_dialect(const std::vector<SampleLine>& lines);

/// '.' or ',', or 0 if all numbers are whole. Throws InputError if a comma could be either
/// that or something else.
char find_decimal_mark(std::string_view file, std::span<const SampleLine> rows, char separator,
                       bool has_header);

}  // namespace clabi::detail
