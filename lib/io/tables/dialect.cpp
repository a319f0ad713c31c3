#include "io/tables/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/tables/cells.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The lines that one separator splits into one number of cells.
struct RowGroup {
  /// In cells that are numbers. The right separator leaves the fewest digits outside them.
  std::size_t digits = 0;
  /// For each column: cells that are numbers, less those that are text.
  std::vector<int> balance;
  std::vector<bool> used;
  std::size_t filled = 0;
};

void add_row(const Cells& cells, RowGroup& group) {
  group.balance.resize(cells.size());
  group.used.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty()) continue;
    group.used[i] = true;
    group.filled = std::max(group.filled, i + 1);
    const bool is_number = is_numeral(cells[i]);
    group.balance[i] += is_number || cell_number(cells[i], '.') ? 1 : -1;
    if (!is_number) continue;
    group.digits += static_cast<std::size_t>(std::ranges::count_if(cells[i], is_digit));
  }
}

RowGroup commonest_rows(const std::vector<SampleLine>& lines, char separator) {
  std::map<std::size_t, RowGroup> groups;
  Cells cells;
  for (const SampleLine& line : lines) {
    if (!split_cells(row_text(line.text), separator, cells)) continue;
    if (std::ranges::count_if(cells, is_numeral) >= 2) add_row(cells, groups[cells.size()]);
  }
  RowGroup best;
  for (auto& [width, group] : groups) {
    if (group.digits > best.digits) best = std::move(group);
  }
  return best;
}

/// As 12,345 could be, and 0,345 or 12,34 could not.
bool could_be_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.front() != '0' && cell.size() == comma + 4 &&
         std::ranges::all_of(cell.substr(comma + 1), is_digit);
}

/// As in "1,5, 2,5".
bool has_two_kinds_of_comma(std::string_view text) {
  std::size_t tight = 0;
  std::size_t spaced = 0;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != ',' || !is_digit(text[i - 1])) continue;
    if (is_digit(text[i + 1])) ++tight;
    if (text[i + 1] == ' ') ++spaced;
  }
  return tight > 0 && spaced > 0;
}

}  // namespace

std::vector<SampleLine> sample_lines(TextFile& file) {
  constexpr std::size_t most_lines = 2000;
  constexpr std::size_t most_bytes = std::size_t{1} << 19U;
  std::vector<SampleLine> lines;
  for (std::size_t bytes = 0; lines.size() < most_lines && bytes < most_bytes;) {
    const TextFile::Mark mark = file.mark();
    const auto text = file.line();
    if (!text) break;
    if (text->size() > most_bytes) {
      fail_at_line(file.name(), file.line_number(),
                   "the line is longer than a table's limit of 512 KiB; put each point on its own");
    }
    bytes += text->size();
    if (!trimmed(*text).empty()) lines.push_back({std::string(*text), mark});
  }
  return lines;
}

Dialect find_dialect(const std::vector<SampleLine>& lines) {
  Dialect dialect;
  RowGroup best;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    RowGroup group = commonest_rows(lines, separator);
    if (group.digits <= best.digits) continue;
    best = std::move(group);
    dialect.separator = separator;
  }
  for (const int balance : best.balance) dialect.numeric.push_back(balance >= 0);
  dialect.used = std::move(best.used);
  dialect.filled = best.filled;
  return dialect;
}

char find_decimal_mark(std::string_view file, std::span<const SampleLine> rows, char separator,
                       bool has_header) {
  std::size_t points = 0;
  std::size_t commas = 0;
  std::size_t like_thousands = 0;
  std::size_t whole = 0;
  std::pair<std::uint64_t, std::string> first_comma;
  Cells cells;
  for (const SampleLine& row : rows) {
    split_cells(row_text(row.text), separator, cells);
    for (const std::string_view cell : cells) {
      if (!is_numeral(cell)) continue;
      ++(contains(cell, ".") ? points : contains(cell, ",") ? commas : whole);
      if (!could_be_thousands(cell)) continue;
      if (like_thousands++ == 0) first_comma = {row.mark.lines_before + 1, std::string(cell)};
    }
  }
  if (points == 0 && commas > 0 && commas == like_thousands && whole > 0 && separator != ';') {
    fail_at_line(file, first_comma.first,
                 fmt::format("the comma in {} could be a decimal comma or mark thousands; write "
                             "decimal points, and no marks between thousands",
                             quote(first_comma.second)));
  }
  for (const SampleLine& row : rows) {
    if (separator != ',' || points > 0 || has_header) break;
    if (!has_two_kinds_of_comma(row_text(row.text))) continue;
    fail_at_line(file, row.mark.lines_before + 1,
                 "some commas seem to be decimal commas and others to separate columns; separate "
                 "the columns with semicolons, or add a header");
  }
  // Where every such comma could mark thousands, one point settles it.
  if (points > 0) return commas > points && commas > like_thousands ? ',' : '.';
  return commas > 0 ? ',' : '\0';
}

}  // namespace clabi::detail
