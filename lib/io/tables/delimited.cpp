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
  for (const SampleLine& line : lines) {
    if (!is_numeral(trimmed(line.text))) continue;
    fail_at_line(file, line.mark.lines_before + 1,
                 "the table has one column, so which numbers belong together is not clear; put "
                 "each point on a line of its own, as in x,y,z");
  }
  if (lines.empty()) throw InputError(file + " has only blank lines");
  fail_at_line(file, lines.back().mark.lines_before + 1,
               fmt::format("no row of numbers has come by here, so it is not a table, nor another "
                           "format that clabi reads; the line is {}",
                           quote(lines.back().text)));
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
  explicit DelimitedTable(const std::filesystem::path& path) : text_(path) {
    file = path.string();
    const std::vector<SampleLine> lines = sample_lines(text_);
    const Dialect dialect = find_dialect(lines);
    if (dialect.numeric.empty()) refuse_rowless(file, lines);
    TableHeader header = find_header(file, lines, dialect);
    if (header.first_row == lines.size()) refuse_rowless(file, lines);
    start_ = lines[header.first_row].mark;
    if (dialect.numeric.size() > most_columns) {
      fail(start_.lines_before + 1,
           fmt::format("the row has {} columns, and the limit is {}; put each point on a line of "
                       "its own",
                       dialect.numeric.size(), most_columns));
    }
    separator_ = dialect.separator;
    decimal_mark_ = find_decimal_mark(file, std::span(lines).subspan(header.first_row), separator_,
                                      !header.columns.empty());
    header_line_ = std::move(header.line);
    zero_is_missing = header.is_davis;
    columns = std::move(header.columns);
    if (columns.empty()) columns.resize(dialect.filled);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].is_numeric = dialect.numeric[i] && (dialect.used[i] || !columns[i].label.empty());
    }
    split_cells(row_text(lines[header.first_row].text), separator_, cells_);
    for (std::size_t i = 0; i < std::min(columns.size(), cells_.size()); ++i) {
      if (!columns[i].label.empty() && date_digits(cells_[i])) columns[i].is_numeric = true;
    }
    if (header.has_index) columns.front().is_numeric = false;
    expect_at_most(text_.size() / 2);
  }

 private:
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
      fail(text_.line_number(), fmt::format("the table has {} columns, but this row has {}: {}; "
                                            "complete or remove it, or begin it "
                                            "with #",
                                            columns.size(), cells_.size(), quote(row)));
    }
    return false;
  }

  /// For a cell in quotes that holds line ends.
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

std::unique_ptr<Table> open_delimited(const std::filesystem::path& path) {
  return std::make_unique<DelimitedTable>(path);
}

}  // namespace clabi::detail
