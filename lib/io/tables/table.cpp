#include "io/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "io/bytes/input_file.hpp"
#include "io/tables/cells.hpp"
#include "io/tables/column_names.hpp"
#include "io/tecplot/tecplot.hpp"
#include "io/tecplot/tecplot_outline.hpp"

namespace clabi::detail {

void Table::scan(std::span<const std::size_t> wanted, const RowVisitor& visit) {
  const RowVisitor visit_sound = [&](std::span<const double> values, std::uint64_t line) {
    for (const std::size_t column : wanted) {
      if (const auto& fault = columns[column].fault) throw InputError(*fault);
    }
    visit(values, line);
  };
  if (scans_before_holding_ > 0) {
    --scans_before_holding_;
  } else if (held_.empty()) {
    hold_all();
  }
  if (held_.empty() || std::ranges::any_of(wanted, [&](auto i) { return held_[i].empty(); })) {
    read_rows(wanted, visit_sound);
    return;
  }
  std::vector<double> values(wanted.size());
  for (std::size_t row = 0; row < held_lines_.size(); ++row) {
    for (std::size_t i = 0; i < wanted.size(); ++i) values[i] = held_[wanted[i]][row];
    visit_sound(values, held_lines_[row]);
  }
}

void Table::hold_all() {
  std::vector<std::size_t> all;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].is_numeric && columns[i].centering == Centering::points) all.push_back(i);
  }
  held_.resize(columns.size());
  read_rows(all, [&](std::span<const double> values, std::uint64_t line) {
    for (std::size_t i = 0; i < all.size(); ++i) held_[all[i]].push_back(values[i]);
    held_lines_.push_back(line);
  });
}

void Table::expect_at_most(std::uint64_t numbers) {
  constexpr std::uint64_t most_held = std::uint64_t{1} << 21U;
  if (numbers <= most_held) scans_before_holding_ = 0;
}

double Table::faulty_cell(std::size_t column, std::uint64_t line, std::string_view cell,
                          char decimal_mark) {
  std::optional<Message>& fault = columns[column].fault;
  if (!fault) {
    fault = at_line(
        line, failure(is_complex(cell) ? "complex_numbers" : "not_a_number", "column {} has {}",
                      title_of(column), not_a_number(cell, decimal_mark)));
  }
  return std::numeric_limits<double>::quiet_NaN();
}

void Table::name_columns(std::span<const std::string> labels) {
  if (labels.empty()) return;
  if (labels.size() != columns.size()) {
    throw InputError(failure("column_count",
                             "{} names {} columns, but the table has {}; give each a name, or an "
                             "empty one to pass it over",
                             Option{"columns"}, labels.size(), columns.size()));
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    Column named = column_of(labels[i]);
    named.is_numeric = columns[i].is_numeric;
    named.centering = columns[i].centering;
    named.fault = columns[i].fault;
    columns[i] = std::move(named);
  }
  header_fault.reset();
  title.reset();
}

bool Table::has_header() const {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.label.empty(); });
}

std::string Table::title_of(std::size_t column) const {
  const std::string& label = columns[column].label;
  return label.empty() ? std::to_string(column + 1) : quote(label);
}

Message Table::at_line(std::uint64_t line, const Message& message) const {
  return phrase("{}, {} {}: {}", file, line_word, line, message);
}

void Table::fail(std::uint64_t line, const Message& cause) const {
  throw InputError(at_line(line, cause));
}

std::unique_ptr<Table> open_text_table(InputFile file, const ReadOptions& options) {
  TextFile text(std::move(file));
  if (find_tecplot_start(text)) return open_tecplot(std::move(text), options);
  return open_delimited(std::move(text), options);
}

}  // namespace clabi::detail
