#pragma once

// The cells of a line of a table, and the numbers in them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clabi::detail {

using Cells = std::vector<std::string_view>;

/// The part of a line that holds cells: none of a comment or of bare separators, and no brackets
/// around the whole.
std::string_view row_text(std::string_view line);

/// Cells lose their quotes and outer spaces. A space as `separator` stands for any run of white
/// space. Returns false if a quote is left open.
bool split_cells(std::string_view text, char separator, Cells& cells);

/// Empty, or one of the ways to write that there is no value.
bool is_missing(std::string_view cell);

/// `decimal_mark` is '.' or ','. A missing value is NaN, and true and false are 1 and 0.
std::optional<double> cell_number(std::string_view cell, char decimal_mark);

/// Written as a number, with either decimal mark.
bool is_numeral(std::string_view cell);

/// The cell, why cell_number refused it, and what to do.
std::string not_a_number(std::string_view cell, char decimal_mark);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace clabi::detail
