// Tables with a row on each line: CSV and its kin, and the text that PIV programs export.

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/tables/cells.hpp"
#include "io/tables/table_header.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

[[noreturn]] void refuse_rowless(const std::string& file, const std::vector<SampleLine>& lines) {
  if (lines.empty()) throw InputError(failure("no_rows", "{} has only blank lines", file));
  const SampleLine& last = lines.back();
  for (const std::string_view cell : split(last.text, " \t,;")) {
    if (!is_complex(cell)) continue;
    fail_at_line(file, last.number(),
                 failure("complex_numbers", "the row has {}", not_a_number(cell, '.')));
  }
  for (const SampleLine& line : lines) {
    const std::string_view text = trimmed(line.text);
    const std::size_t first = std::min(text.find_first_not_of(",;"), text.size());
    if (!is_numeral(text.substr(first, text.find_last_not_of(",;") + 1 - first))) continue;
    fail_at_line(file, line.number(),
                 failure("no_rows",
                         "the table has one column of numbers, so which belong together is not "
                         "clear; put each point on a line of its own, as in x,y,z"));
  }
  fail_at_line(file, last.number(),
               failure("no_rows",
                       "no row of numbers has come by here, so it is not a table, nor another "
                       "format that clabi reads; the line is {}",
                       quote(last.text)));
}

/// 2020-01-31 12:30 becomes 20200131123000, so that times can be told apart and put in order.
std::optional<double> date_digits(std::string_view cell) {
  if (cell.size() < 10 || cell[4] != '-' || cell[7] != '-') return std::nullopt;
  std::string digits(cell.substr(0, 23));
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  if (digits.size() < 8) return std::nullopt;
  digits.resize(17, '0');
  return cell_number(digits.insert(14, "."), '.');
}

class DelimitedTable : public Table {
 public:
  DelimitedTable(TextFile text, const ReadOptions& options) : text_(std::move(text)) {
    file = text_.name();
    const std::vector<SampleLine> lines = sample_lines(text_);
    const Dialect dialect = find_dialect(lines);
    if (dialect.numeric.empty()) refuse_rowless(file, lines);
    TableHeader header = find_header(file, lines, dialect);
    const auto rows = std::span(lines).subspan(header.first_row);
    if (rows.empty()) refuse_rowless(file, lines);
    if (dialect.numeric.size() > most_columns) {
      fail(rows.front().number(),
           failure("over_limit",
                   "the row has {} columns, and the limit is {}; put each point on a line of its "
                   "own",
                   dialect.numeric.size(), most_columns));
    }
    start_ = rows.front().mark;
    separator_ = dialect.separator;
    const bool has_index = header.has_index;
    take_header(std::move(header));
    if (columns.empty()) columns.resize(dialect.filled);
    name_columns(options.columns);
    const DecimalMark found =
        find_decimal_mark(file, rows, separator_, has_header() || header_fault.has_value());
    decimal_mark_ = found.mark;
    if (!found.doubtful_cell.empty()) warn_of_thousands(found.doubtful_line, found.doubtful_cell);
    find_text_columns(rows, dialect);
    if (has_index) columns.front().is_numeric = false;
    expect_at_most(text_.size() / 2);
  }

 private:
  void take_header(TableHeader header) {
    columns = std::move(header.columns);
    header_line_ = std::move(header.line);
    header_fault = std::move(header.fault);
    title = std::move(header.title);
    doubtful_row = std::move(header.doubtful_row);
    zero_is_missing = header.is_davis;
    if (const auto& line = header.column_numbers) {
      messages.push_back(
          at_line(line->number,
                  warning("line_passed_over",
                          "{} is taken for the columns' numbers, as pandas writes them; if it is a "
                          "row, write it with decimal points or add a header",
                          quote(line->text))));
    }
  }

  /// Spreadsheets separate cells with semicolons or tabs in the languages where 1.346 is 1346.
  void warn_of_thousands(std::uint64_t line, std::string_view cell) {
    if (separator_ != ';' && separator_ != '\t') return;
    messages.push_back(at_line(
        line, warning("decimal_mark_unclear",
                      "{} is read as a decimal, but other numbers are whole, so its mark may stand "
                      "between thousands; if so, save the table without such marks",
                      quote(cell))));
  }

  /// A column of text keeps the error for its first word, in case it is wanted after all.
  void find_text_columns(std::span<const SampleLine> rows, const Dialect& dialect) {
    split_cells(row_text(rows.front().text), separator_, cells_);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const bool is_named = !columns[i].label.empty();
      columns[i].is_numeric = (dialect.numeric[i] && (dialect.used[i] || is_named)) ||
                              (is_named && i < cells_.size() && date_digits(cells_[i]));
    }
    const char mark = decimal_mark_ == 0 ? '.' : decimal_mark_;
    for (const SampleLine& row : rows) {
      split_cells(row_text(row.text), separator_, cells_);
      for (std::size_t i = 0; i < std::min(columns.size(), cells_.size()); ++i) {
        if (columns[i].is_numeric || cell_number(cells_[i], mark)) continue;
        faulty_cell(i, row.number(), cells_[i], mark);
      }
    }
  }

  void read_rows(std::span<const std::size_t> wanted, const RowVisitor& visit) override {
    std::vector<double> values(wanted.size());
    for (text_.seek(start_); next_row();) {
      for (std::size_t i = 0; i < wanted.size(); ++i) values[i] = number_in(wanted[i]);
      visit(values, text_.line_number());
    }
  }

  bool next_row() {
    while (const auto line = text_.line()) {
      // Files that were joined repeat their header.
      const std::string_view row = *line == header_line_ ? "" : row_text(*line);
      if (row.empty()) continue;
      if (!split_cells(row, separator_, cells_)) join_lines(row);
      while (cells_.size() > columns.size() && cells_.back().empty()) cells_.pop_back();
      if (cells_.size() == columns.size()) return true;
      fail(text_.line_number(),
           failure("bad_row",
                   "the table has {} columns, but this row has {}: {}; complete or remove it, or "
                   "begin it with #",
                   columns.size(), cells_.size(), quote(row)));
    }
    return false;
  }

  /// Reads on to the end of a quoted cell that has line breaks in it.
  void join_lines(std::string_view row) {
    constexpr std::uint64_t most_lines = 32;
    const std::uint64_t first = text_.line_number();
    joined_ = row;
    do {
      const auto line = text_.line();
      if (!line || text_.line_number() - first > most_lines) {
        fail(first, "a quote is opened and not closed");
      }
      (joined_ += '\n') += *line;
    } while (!split_cells(joined_, separator_, cells_));
  }

  double number_in(std::size_t column) {
    const std::string_view cell = cells_[column];
    if (decimal_mark_ == 0) {
      const std::size_t mark = cell.find_first_of(separator_ == ',' ? "." : ".,");
      if (mark != std::string_view::npos) decimal_mark_ = cell[mark];
      if (could_be_thousands(cell)) warn_of_thousands(text_.line_number(), cell);
    }
    const char mark = decimal_mark_ == 0 ? '.' : decimal_mark_;
    if (const auto number = cell_number(cell, mark)) return *number;
    if (const auto date = date_digits(cell)) return *date;
    return faulty_cell(column, text_.line_number(), cell, mark);
  }

  TextFile text_;
  TextFile::Mark start_;
  std::string header_line_;
  char separator_ = ',';
  char decimal_mark_ = 0;
  Cells cells_;
  std::string joined_;
};

}  // namespace

std::unique_ptr<Table> open_delimited(TextFile text, const ReadOptions& options) {
  return std::make_unique<DelimitedTable>(std::move(text), options);
}

}  // namespace clabi::detail
