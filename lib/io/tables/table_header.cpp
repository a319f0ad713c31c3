#include "io/tables/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/tables/cells.hpp"
#include "io/tables/column_names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Labels = std::vector<std::string>;

Cells cells_of(const SampleLine& line, char separator) {
  Cells cells;
  split_cells(row_text(line.text), separator, cells);
  return cells;
}

/// Has a number, or a missing one, wherever most rows do.
bool is_whole_row(const Cells& cells, const Dialect& dialect) {
  if (cells.size() != dialect.numeric.size()) return false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (dialect.numeric[i] && !is_numeral(cells[i]) && !cell_number(cells[i], '.')) return false;
  }
  return std::ranges::count_if(cells, is_numeral) >= 2;
}

/// Too much like a row to be passed over as a title, even if it is a damaged one.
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

/// With white space between names, "x [mm]" and "U m/s" are still one name each.
Labels labels_of(std::string_view text, char separator) {
  Cells cells;
  split_cells(text, separator, cells);
  Labels labels;
  for (const std::string_view cell : cells) {
    if (separator == ' ' && !labels.empty() && column_of(labels.back()).unit.empty()) {
      const std::string joined = fmt::format("{} {}", labels.back(), cell);
      if (cell.starts_with('[') || cell.starts_with('(') || column_of(joined).unit == cell) {
        labels.back() = joined;
        continue;
      }
    }
    labels.emplace_back(cell);
  }
  while (!labels.empty() && labels.back().empty()) labels.pop_back();
  return labels;
}

bool names_coordinates(const Labels& labels) {
  std::set<std::size_t> axes;
  for (const std::string& label : labels) {
    if (const auto axis = coordinate_axis(column_of(label).name)) axes.insert(*axis);
  }
  return axes.size() >= 2;
}

bool fits(const Labels& labels, const Dialect& dialect) {
  return labels.size() >= dialect.filled && labels.size() <= dialect.numeric.size();
}

/// From version 10 the first line has the columns' labels in quotes. Before, it has a quantity and
/// a unit for each axis, and then for the vectors.
Labels davis_labels(std::string_view line, std::size_t width) {
  const std::vector<std::string_view> pieces = split(line, "\"");
  Labels quoted;
  for (std::size_t i = 1; i < pieces.size(); i += 2) quoted.emplace_back(pieces[i]);
  if (names_coordinates(quoted)) return quoted;
  const std::string_view names = width == 4 ? "xyuv" : width == 5 ? "xyuvw" : "xyzuvw";
  if (quoted.size() < 4 || width != names.size()) return {};
  Labels labels;
  for (const char name : names) {
    labels.push_back(fmt::format("{} [{}]", name, name >= 'x' ? quoted[1] : quoted.back()));
  }
  return labels;
}

/// The line's labels, if they name coordinates. A comment counts only if it fits the rows.
Labels coordinate_labels(std::string_view line, const Dialect& dialect) {
  const bool is_comment = row_text(line).empty();
  if (is_comment) line.remove_prefix(std::min(line.find_first_not_of(" \t#%!/"), line.size()));
  if (const std::string lower = lower_case(line); lower.starts_with("columns:")) {
    line.remove_prefix(8);
  }
  Labels misfit;
  for (const char separator : {dialect.separator, '\t', ';', ',', ' '}) {
    Labels labels = labels_of(line, separator);
    if (!names_coordinates(labels)) continue;
    if (fits(labels, dialect)) return labels;
    // A title such as "Flow in the x y plane" is not a header that is too long.
    if (!is_comment && misfit.empty() &&
        (separator != ' ' || coordinate_axis(column_of(labels.front()).name) ||
         labels.size() < dialect.filled)) {
      misfit = std::move(labels);
    }
  }
  return misfit;
}

/// Takes a line such as "mm, mm, m/s, m/s" below the names.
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

/// What pandas writes above a table that has no names: ",0,1,2".
bool only_counts_columns(const Cells& cells) {
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - 1)) return false;
  }
  return cells.size() > 2 && cells.front().empty();
}

/// The same with no index, "0,1,2". Whole numbers among nothing but decimals are no row.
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

/// R and pandas number the rows in a first column that the header passes over.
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

[[noreturn]] void refuse_misfit(std::string_view file, const SampleLine& line, std::size_t names,
                                const Dialect& dialect) {
  const bool commas = dialect.separator == ',' && dialect.filled > names;
  fail_at_line(
      file, line.mark.lines_before + 1,
      fmt::format("the header names {} columns, but the rows have {}; {}", names, dialect.filled,
                  commas ? "if numbers have decimal commas, separate the columns with "
                           "semicolons"
                         : "name each column, in quotes if the name has spaces"));
}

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
  if (!labels.empty() && !fits(labels, dialect)) {
    refuse_misfit(file, *named, labels.size(), dialect);
  }
  auto first = std::find_if(labels.empty() ? lines.begin() : named + 1, first_whole, is_row);
  if (labels.empty() && first != lines.end()) {
    // Names that say nothing of coordinates, such as a,b,c or r,theta.
    header.has_index = only_counts_columns(cells_of(*first, dialect.separator));
    if (header.has_index ||
        counts_columns_above_decimals({first, lines.end()}, dialect.separator)) {
      ++first;
    } else if (first != lines.begin()) {
      named = first - 1;
      std::string_view text = trimmed(named->text);
      text.remove_prefix(std::min(text.find_first_not_of("#%"), text.size()));
      labels = labels_of(text, dialect.separator);
    }
    if (!fits(labels, dialect)) labels.clear();
  }
  header.first_row = static_cast<std::size_t>(first - lines.begin());
  if (labels.empty()) return header;
  header.line = named->text;
  for (const std::string& label : labels) header.columns.push_back(column_of(label));
  if (named + 1 < first) add_units(named[1], dialect, header.columns);
  return header;
}

}  // namespace clabi::detail
