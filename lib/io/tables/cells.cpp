#include "io/tables/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/bytes/input_file.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Whether the text begins with an error such as #DIV/0!, in any language of a spreadsheet.
bool begins_with_error(std::string_view text) {
  const std::size_t end = text.find_first_of(",;\t ");
  const std::string_view cell = text.substr(0, end);
  const bool is_separated = end != std::string_view::npos && text[end] != ' ';
  const bool is_shouted = (cell.ends_with('!') || cell.ends_with('?')) &&
                          std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
  return (is_separated && (is_shouted || cell == "#NV")) ||
         std::ranges::any_of(
             std::array{"#N/", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"},
             [&](const char* error) { return text.starts_with(error); });
}

bool is_comment_line(std::string_view line) {
  if (line.starts_with('#')) return !begins_with_error(line);
  return line.starts_with('%') || line.starts_with('!') || line.starts_with("//") ||
         (line.starts_with("\"#") && !line.starts_with("\"#N/")) || line.starts_with("```");
}

std::string_view without_brackets(std::string_view line) {
  if (!line.starts_with('(') && !line.starts_with('[')) return line;
  const std::size_t close = line.find_first_of(")]");
  if (close == std::string_view::npos) return line;
  if (line.find_first_not_of(",]", close + 1) != std::string_view::npos) return line;
  const std::size_t first = line.find_first_not_of("([");
  return line.substr(first, close - first);
}

/// Finds the quote that closes the one at `open`. Two quotes in a row stand for one.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t close = text.find('"', open + 1);
  while (close != std::string_view::npos && text.substr(close).starts_with("\"\"")) {
    close = text.find('"', close + 2);
  }
  return close;
}

std::optional<double> numeral(std::string_view cell, char decimal_mark) {
  constexpr std::string_view typographic_minus = "\xe2\x88\x92";
  const bool has_minus = cell.starts_with(typographic_minus);
  if (decimal_mark == '.' && !has_minus) return parse_number(cell);
  std::string plain = has_minus ? '-' + std::string(cell.substr(3)) : std::string(cell);
  if (decimal_mark == ',') {
    if (contains(plain, ".") || plain.ends_with(',')) return std::nullopt;
    std::ranges::replace(plain, ',', '.');
  }
  return parse_number(plain);
}

}  // namespace

std::string_view row_text(std::string_view line) {
  const std::string_view content = trimmed(line);
  if (!content.empty() && (is_digit(content.front()) || content.front() == '-') &&
      line.find('#') == std::string_view::npos) {
    return line;
  }
  // 0x1a ends a file under DOS.
  if (content.find_first_not_of(" \t,;|\"\x1a") == std::string_view::npos) return {};
  if (is_comment_line(content)) return {};
  if (!contains(line, "\"")) line = line.substr(0, std::min(line.find(" # "), line.find("\t# ")));
  const std::string_view inside = without_brackets(trimmed(line));
  return inside.size() < trimmed(line).size() ? inside : line;
}

std::size_t touching_number_size(std::string_view word) {
  const auto next_sign = [&](std::size_t after) {
    std::size_t at = word.find('-', after + 1);
    while (at != std::string_view::npos && !is_digit(word[at - 1])) at = word.find('-', at + 1);
    return at;
  };
  const std::size_t size = next_sign(0);
  if (size == std::string_view::npos) return 0;
  // The points tell these from a date, and from Fortran's 1.5-100 for 1.5e-100.
  const auto is_real = [](std::string_view part) {
    return contains(part, ".") && parse_number(part);
  };
  return is_real(word.substr(0, size)) && is_real(word.substr(size, next_sign(size) - size)) ? size
                                                                                             : 0;
}

bool split_cells(std::string_view text, char separator, Cells& cells) {
  cells.clear();
  const bool by_space = separator == ' ';
  const auto ends_cell = [&](char c) { return by_space ? is_space(c) : c == separator; };
  for (std::size_t at = 0;; ++at) {
    while (at < text.size() && is_space(text[at]) && (by_space || text[at] != separator)) ++at;
    if (by_space && at >= text.size()) return true;
    const std::size_t start = at;
    const bool quoted = at < text.size() && text[at] == '"';
    const std::size_t close = quoted ? closing_quote(text, at) : at;
    if (close == std::string_view::npos) return false;
    for (at = close; at < text.size() && !ends_cell(text[at]);) ++at;
    std::string_view cell = trimmed(text.substr(start, at - start));
    while (const std::size_t size = by_space && !quoted ? touching_number_size(cell) : 0) {
      cells.push_back(cell.substr(0, size));
      cell.remove_prefix(size);
    }
    const bool all_quoted = quoted && start + cell.size() == close + 1;
    cells.push_back(all_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell);
    if (at == text.size()) return true;
  }
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 16> spellings{
      "",     "-",    "--",     "nan",     "-nan",    "na",       "n/a",     "#n/a",
      "null", "none", "masked", "missing", "1.#qnan", "-1.#qnan", "-1.#ind", "1.#ind"};
  return cell.size() <= 8 && std::ranges::count(spellings, lower_case(cell)) > 0;
}

std::optional<double> cell_number(std::string_view cell, char decimal_mark) {
  if (const auto number = numeral(cell, decimal_mark)) return number;
  if (is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();
  const std::string word = lower_case(cell);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return std::nullopt;
}

bool is_numeral(std::string_view cell) { return numeral(cell, '.') || numeral(cell, ','); }

bool is_complex(std::string_view cell) {
  constexpr std::size_t longest = 80;
  if (cell.size() > longest) return false;
  std::string text(cell);
  std::erase_if(text, [](char c) { return c == ' ' || c == '(' || c == ')'; });
  if (!text.ends_with('i') && !text.ends_with('j')) return false;
  text.pop_back();
  for (std::size_t at = 0; at < text.size(); at = text.find_first_of("+-", at + 1)) {
    if ((at == 0 || is_numeral(text.substr(0, at))) && is_numeral(text.substr(at))) return true;
  }
  return false;
}

std::string not_a_number(std::string_view cell, char decimal_mark) {
  const std::string found = quote(cell);
  if (is_complex(cell)) {
    return found + ", a complex number; export the real part, or the field at one phase";
  }
  if (is_numeral(cell)) {
    return fmt::format(
        "{}, but the table's decimal mark is '{}'; use one mark throughout, and none between "
        "thousands",
        found, decimal_mark);
  }
  return found +
         ", which is not a number; write digits with no unit and no mark between thousands, or nan "
         "for a missing value";
}

}  // namespace clabi::detail
