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
  /// The count of digits in cells that are numbers. The right separator leaves the fewest digits
  /// outside them.
  std::size_t digits = 0;
  /// For each column: cells that are numbers, less those that are text.
  std::vector<int> balance;
  std::vector<bool> used;
  std::size_t filled = 0;
};

/// Whether a cell is a number with marks between its thousands, as 1.300,25 is. Such a number is
/// refused, but it must count here, or its own marks would be taken for the separator.
bool has_thousands(std::string_view cell, char separator) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t lead = cell.find_first_not_of("0123456789");
  if (lead == 0 || lead > 3 || cell.front() == '0') return false;
  cell.remove_prefix(lead);
  // The last two are the spaces that do not break. A plain one often separates cells.
  for (const std::string_view mark : {",", ".", "'", " ", "\xc2\xa0", "\xe2\x80\xaf"}) {
    if (!cell.starts_with(mark) || (mark == " " && separator != ';')) continue;
    const std::size_t group = mark.size() + 3;
    while (cell.starts_with(mark) && cell.size() >= group &&
           std::ranges::all_of(cell.substr(mark.size(), 3), is_digit)) {
      cell.remove_prefix(group);
    }
    return cell.empty() || (!cell.starts_with(mark) && contains(".,", cell.substr(0, 1)) &&
                            std::ranges::all_of(cell.substr(1), is_digit));
  }
  return false;
}

bool is_meant_as_number(std::string_view cell, char separator) {
  return is_numeral(cell) || has_thousands(cell, separator);
}

void add_row(const Cells& cells, char separator, RowGroup& group) {
  group.balance.resize(cells.size());
  group.used.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty()) continue;
    group.used[i] = true;
    group.filled = std::max(group.filled, i + 1);
    const bool is_number = is_meant_as_number(cells[i], separator);
    group.balance[i] += is_number || cell_number(cells[i], '.') ? 1 : -1;
    if (!is_number) continue;
    group.digits += static_cast<std::size_t>(std::ranges::count_if(cells[i], is_digit));
  }
}

RowGroup commonest_rows(const std::vector<SampleLine>& lines, char separator) {
  std::map<std::size_t, RowGroup> groups;
  const auto is_number = [&](std::string_view cell) { return is_meant_as_number(cell, separator); };
  Cells cells;
  for (const SampleLine& line : lines) {
    if (!split_cells(row_text(line.text), separator, cells)) continue;
    if (std::ranges::count_if(cells, is_number) >= 2)
      add_row(cells, separator, groups[cells.size()]);
  }
  RowGroup best;
  for (auto& [width, group] : groups) {
    if (group.digits > best.digits) best = std::move(group);
  }
  return best;
}

/// Whether commas come both with and without a space after them, as in "1,5, 2,5".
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

bool could_be_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t mark = cell.find_first_of(".,");
  return mark >= 1 && mark <= 3 && cell.front() != '0' && cell.size() == mark + 4 &&
         std::ranges::all_of(cell.substr(mark + 1), is_digit);
}

std::vector<SampleLine> sample_lines(TextFile& file) {
  constexpr std::size_t most_lines = 2000;
  constexpr std::size_t most_bytes = std::size_t{1} << 19U;
  std::vector<SampleLine> lines;
  for (std::size_t bytes = 0; lines.size() < most_lines && bytes < most_bytes;) {
    const TextFile::Mark mark = file.mark();
    const auto text = file.line();
    if (!text) break;
    if (text->size() > most_bytes) {
      fail_at_line(
          file.name(), file.line_number(),
          failure("over_limit",
                  "the line is longer than a table's limit of 512 KiB; put each point on its own"));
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

DecimalMark find_decimal_mark(std::string_view file, std::span<const SampleLine> rows,
                              char separator, bool has_header) {
  struct Tally {
    std::size_t numbers = 0;
    std::size_t like_thousands = 0;
  };
  Tally points;
  Tally commas;
  Tally whole;
  DecimalMark found;
  Cells cells;
  for (const SampleLine& row : rows) {
    split_cells(row_text(row.text), separator, cells);
    for (const std::string_view cell : cells) {
      if (!is_numeral(cell)) continue;
      Tally& tally = contains(cell, ".") ? points : contains(cell, ",") ? commas : whole;
      ++tally.numbers;
      if (!could_be_thousands(cell)) continue;
      ++tally.like_thousands;
      if (found.doubtful_cell.empty()) {
        found.doubtful_cell = cell;
        found.doubtful_line = row.number();
      }
    }
  }
  if (whole.numbers == 0 ||
      points.like_thousands + commas.like_thousands < points.numbers + commas.numbers) {
    found.doubtful_cell.clear();
  }
  if (points.numbers == 0 && !found.doubtful_cell.empty() && separator != ';') {
    fail_at_line(file, found.doubtful_line,
                 failure("decimal_mark_unclear",
                         "the comma in {} could be a decimal comma or mark thousands; write "
                         "decimal points, and no marks between thousands",
                         quote(found.doubtful_cell)));
  }
  for (const SampleLine& row : rows) {
    if (separator != ',' || points.numbers > 0 || has_header) break;
    if (!has_two_kinds_of_comma(row_text(row.text))) continue;
    fail_at_line(file, row.number(),
                 failure("decimal_mark_unclear",
                         "some commas seem to be decimal commas and others to separate columns; "
                         "separate the columns with semicolons, or add a header"));
  }
  // Where every comma could mark thousands, one point settles it.
  if (points.numbers > 0) {
    found.mark = commas.numbers > std::max(points.numbers, commas.like_thousands) ? ',' : '.';
  } else if (commas.numbers > 0) {
    found.mark = ',';
  }
  return found;
}

}  // namespace clabi::detail
