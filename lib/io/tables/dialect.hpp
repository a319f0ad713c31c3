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

  std::uint64_t number() const { return mark.lines_before + 1; }
};

/// The first lines that are not blank.
std::vector<SampleLine> sample_lines(TextFile& file);

struct Dialect {
  /// A space stands for any white space.
  char separator = ',';
  /// For each column of the commonest rows, whether its cells are mostly numbers or missing.
  std::vector<bool> numeric;
  /// For each column, whether any of its cells is not empty.
  std::vector<bool> used;
  /// The count of columns, less those at the end that are always empty.
  std::size_t filled = 0;
};

/// `numeric` is empty if no line has two numbers.
Dialect find_dialect(const std::vector<SampleLine>& lines);

/// Whether a number's point or comma could mark thousands, as in 12,345 but not 0,345 or 12,34.
bool could_be_thousands(std::string_view cell);

struct DecimalMark {
  /// '.' or ',', or 0 if all numbers are whole.
  char mark = 0;
  /// The first number with a mark, if some numbers are whole and all others could be thousands.
  std::string doubtful_cell;
  std::uint64_t doubtful_line = 0;
};

/// Throws InputError if a comma is as likely to be something else.
DecimalMark find_decimal_mark(std::string_view file, std::span<const SampleLine> rows,
                              char separator, bool has_header);

}  // namespace clabi::detail
