#include "io/tables/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/tables/cells.hpp"
#include "io/tables/column_names.hpp"
#include "io/tables/labels.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

Cells cells_of(const SampleLine& line, char separator) {
  Cells cells;
  split_cells(row_text(line.text), separator, cells);
  return cells;
}

/// Whether a line has a number, or a missing one, wherever most rows do.
bool is_whole_row(const Cells& cells, const Dialect& dialect) {
  if (cells.size() != dialect.numeric.size()) return false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (dialect.numeric[i] && !is_numeral(cells[i]) && !cell_number(cells[i], '.')) return false;
  }
  return std::ranges::count_if(cells, is_numeral) >= 2;
}

/// Whether a line is too much like a row, even a damaged one, to be passed over as a title.
bool may_be_row(const SampleLine& line, const Dialect& dialect) {
  const std::string_view text = row_text(line.text);
  const Cells cells = cells_of(line, dialect.separator);
  const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_numeral));
  if (cells.size() >= dialect.filled && cells.size() <= dialect.numeric.size() &&
      2 * numbers >= dialect.filled) {
    return true;
  }
  return (numbers >= 2 && is_numeral(cells.front())) ||
         (std::ranges::any_of(text, is_digit) &&
          text.find_first_not_of("0123456789+-.eE,;|\" \t") == std::string_view::npos);
}

/// Gives the columns their units from a line such as "mm, mm, m/s, m/s" below the names.
void add_units(const SampleLine& line, const Dialect& dialect, std::vector<Column>& columns) {
  const Cells cells = cells_of(line, dialect.separator);
  for (std::size_t i = 0; i < std::min(cells.size(), columns.size()); ++i) {
    const bool bracketed = cells[i].starts_with('[') || cells[i].starts_with('(');
    const std::string_view unit = bracketed ? cells[i].substr(1, cells[i].size() - 2) : cells[i];
    if (columns[i].unit.empty() && unit.find_first_not_of("-=") != std::string_view::npos) {
      columns[i].unit = unit;
    }
  }
}

/// Whether this is what pandas writes above a table that has no names: ",0,1,2".
bool only_counts_columns(const Cells& cells) {
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - 1)) return false;
  }
  return cells.size() > 2 && cells.front().empty();
}

/// With no index pandas writes "0,1,2", which stands out only above nothing but decimals.
bool counts_columns_above_decimals(std::span<const SampleLine> rows, char separator) {
  Cells first = cells_of(rows.front(), separator);
  while (!first.empty() && first.back().empty()) first.pop_back();
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != std::to_string(i)) return false;
  }
  const auto has_whole_number = [&](const SampleLine& row) {
    return std::ranges::any_of(cells_of(row, separator), [](std::string_view cell) {
      return is_numeral(cell) && cell.find_first_of(".,eEnN") == std::string_view::npos;
    });
  };
  return rows.size() > 1 && std::ranges::none_of(rows.subspan(1), has_whole_number);
}

/// Whether the first column counts the rows. R and pandas leave such a column out of the header.
bool are_numbered(std::span<const SampleLine> rows, char separator) {
  const auto number = [&](std::size_t row) {
    const Cells cells = cells_of(rows[row], separator);
    return cells.empty() ? std::nullopt : cell_number(cells.front(), '.');
  };
  const double first = rows.empty() || number(0) == 0 ? 0 : 1;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (number(row) != first + static_cast<double>(row)) return false;
  }
  return rows.size() > 2;
}

Message misfit(std::string_view file, const SampleLine& line, std::size_t names,
               const Dialect& dialect) {
  const bool commas = dialect.separator == ',' && dialect.filled > names;
  return failure("header_unclear",
                 "{}, line {}: the header {} names {} columns, but the rows have {}; {}", file,
                 line.number(), quote(line.text), names, dialect.filled,
                 commas ? "if numbers have decimal commas, separate the columns with semicolons"
                        : "name each column, in quotes if the name has spaces");
}

/// Whether a line under the header is one of units, or a rule such as "---|---".
bool belongs_to_header(const SampleLine& line, char separator) {
  return std::ranges::any_of(cells_of(line, separator), is_unit) ||
         (line.text.find_first_not_of("-=_+:|,; \t") == std::string::npos &&
          (contains(line.text, "---") || contains(line.text, "==")));
}

/// Whether a line has a row's width, and mostly cells that no one would use as names.
bool is_spoiled_row(const SampleLine& line, const Dialect& dialect) {
  const Cells cells = cells_of(line, dialect.separator);
  const auto spoiled = std::ranges::count_if(cells, [](std::string_view cell) {
    return !cell.empty() && (is_missing(cell) || contains("0123456789+-.#?*", cell.substr(0, 1)));
  });
  return cells.size() >= dialect.filled && cells.size() <= dialect.numeric.size() &&
         2 * static_cast<std::size_t>(spoiled) >= dialect.filled &&
         !belongs_to_header(line, dialect.separator);
}

UnreadLine unread(const SampleLine& line) { return {line.number(), line.text}; }

}  // namespace

TableHeader find_header(std::string_view file, const std::vector<SampleLine>& lines,
                        const Dialect& dialect) {
  const auto first_whole = std::ranges::find_if(lines, [&](const SampleLine& line) {
    return is_whole_row(cells_of(line, dialect.separator), dialect);
  });
  const auto is_row = [&](const SampleLine& line) { return may_be_row(line, dialect); };
  TableHeader header;
  Labels labels;
  auto named = first_whole;
  while (labels.empty() && named != lines.begin()) {
    --named;
    header.is_davis = lower_case(named->text.substr(0, 6)) == "#davis";
    labels = header.is_davis ? davis_labels(named->text, dialect.filled)
                             : coordinate_labels(named->text, dialect);
  }
  if (!labels.empty() && labels.size() + 1 == dialect.filled &&
      are_numbered({first_whole, lines.end()}, dialect.separator)) {
    labels.insert(labels.begin(), "");
    header.has_index = true;
  }
  const bool is_named = !labels.empty();
  const auto below_header = is_named ? named + 1 : lines.begin();
  auto first = std::find_if(below_header, first_whole, is_row);
  const auto doubtful = std::find_if(below_header, first, [&](const SampleLine& line) {
    if (!is_named) return is_spoiled_row(line, dialect);
    return !row_text(line.text).empty() && !belongs_to_header(line, dialect.separator);
  });
  if (doubtful != first) header.doubtful_row = unread(*doubtful);
  if (is_named) {
    header.line = named->text;
    if (!labels_fit(labels, dialect)) header.fault = misfit(file, *named, labels.size(), dialect);
  } else if (first != lines.end()) {
    header.has_index = only_counts_columns(cells_of(*first, dialect.separator));
    if (header.has_index) {
      ++first;
    } else if (counts_columns_above_decimals({first, lines.end()}, dialect.separator)) {
      header.column_numbers = unread(*first++);
    } else if (first != lines.begin() && doubtful != first - 1) {
      // The labels may say nothing of coordinates, as a,b,c and r,theta do.
      named = first - 1;
      std::string_view text = trimmed(named->text);
      text.remove_prefix(std::min(text.find_first_not_of("#%"), text.size()));
      labels = labels_of(text, dialect.separator);
      if (!labels_fit(labels, dialect)) header.title = unread(*named);
    }
  }
  header.first_row = static_cast<std::size_t>(first - lines.begin());
  if (labels.empty() || !labels_fit(labels, dialect)) return header;
  header.line = named->text;
  for (const std::string& label : labels) header.columns.push_back(column_of(label));
  if (named + 1 < first) add_units(named[1], dialect, header.columns);
  return header;
}

}  // namespace clabi::detail
