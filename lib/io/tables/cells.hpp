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

/// The part of a line that holds cells, without brackets around the whole. It is empty for a
/// comment, and for a line of nothing but separators.
std::string_view row_text(std::string_view line);

/// In columns of a fixed width, a minus sign may fill the gap, as in 2.69E+00-3.12E+00. Returns the
/// length of the first number of such a word, and 0 for any other word.
std::size_t touching_number_size(std::string_view word);

/// Splits a row. The cells lose their quotes and outer spaces. A space as `separator` stands for
/// any run of white space. Returns false if a quote is left open.
bool split_cells(std::string_view text, char separator, Cells& cells);

/// Whether a cell is empty, or says that there is no value, as NA does.
bool is_missing(std::string_view cell);

/// Parses a cell. `decimal_mark` is '.' or ','. A missing value is NaN, and true and false are 1
/// and 0.
std::optional<double> cell_number(std::string_view cell, char decimal_mark);

/// Whether a cell is written as a number, with either decimal mark.
bool is_numeral(std::string_view cell);

/// Whether a cell is a complex number, such as 1+0.1i or (1+2j).
bool is_complex(std::string_view cell);

/// Part of a message: the cell, why cell_number refused it, and what to do.
std::string not_a_number(std::string_view cell, char decimal_mark);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace clabi::detail
