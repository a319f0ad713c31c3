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

bool is_comment_line(std::string_view line) {
  if (!line.starts_with('#')) {
    return line.starts_with('%') || line.starts_with('!') || line.starts_with("//") ||
           line.starts_with("\"#") || line.starts_with("```");
  }
  // A row that begins with a spreadsheet's error must not vanish.
  return std::ranges::none_of(
      std::array{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"},
      [&](const char* error) { return line.starts_with(error); });
}

std::string_view without_brackets(std::string_view line) {
  if (!line.starts_with('(') && !line.starts_with('[')) return line;
  const std::size_t close = line.find_first_of(")]");
  if (close == std::string_view::npos) return line;
  if (line.find_first_not_of(",]", close + 1) != std::string_view::npos) return line;
  const std::size_t first = line.find_first_not_of("([");
  return line.substr(first, close - first);
}

/// Of the quote that closes the one at `open`. Two in a row stand for one.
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
    const std::string_view cell = trimmed(text.substr(start, at - start));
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

std::string not_a_number(std::string_view cell, char decimal_mark) {
  const std::string found = quote(cell);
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
