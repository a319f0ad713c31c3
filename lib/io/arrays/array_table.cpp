#include "io/arrays/array_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/tables/column_names.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

class ArrayTable : public Table {
 public:
  ArrayTable(const std::string& path, const std::vector<StoredArray>& arrays)
      : rows_(arrays.front().shape.front()) {
    file = path;
    line_word = "row";
    for (const StoredArray& array : arrays) {
      if (array.rank() == 1) add_column(array, array.name);
      for (std::size_t i = 0; array.rank() == 2 && i < array.shape[1]; ++i) {
        add_column(array.slice(1, i),
                   array.name.empty() ? "" : fmt::format("{}:{}", array.name, i));
      }
    }
    expect_at_most(rows_ * columns.size());
  }

 private:
  void add_column(const StoredArray& array, std::string_view label) {
    // Each is read through an open file of its own.
    constexpr std::size_t most_arrays = 128;
    if (columns.size() == most_arrays) {
      throw InputError(failure("too_many_arrays",
                               "its arrays make a table of more columns than the limit of {}",
                               most_arrays));
    }
    columns.push_back(column_of(label));
    arrays_.push_back(array);
  }

  void read_rows(std::span<const std::size_t> wanted, const RowVisitor& visit) override {
    constexpr std::size_t batch = 2048;
    std::vector<NumberCursor> cursors;
    for (const std::size_t column : wanted) cursors.emplace_back(arrays_[column]);
    std::vector<double> by_column(batch * wanted.size());
    std::vector<double> row(wanted.size());
    for (std::size_t first = 0; first < rows_; first += batch) {
      const std::size_t count = std::min(batch, rows_ - first);
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        cursors[i].read(std::span(by_column).subspan(i * batch, count));
        if (first + count == rows_) cursors[i].finish();
      }
      for (std::size_t at = 0; at < count; ++at) {
        for (std::size_t i = 0; i < wanted.size(); ++i) row[i] = by_column[i * batch + at];
        visit(row, first + at);
      }
    }
  }

  std::size_t rows_;
  std::vector<StoredArray> arrays_;
};

}  // namespace

std::unique_ptr<Table> table_of_arrays(const std::string& file,
                                       const std::vector<StoredArray>& arrays) {
  return std::make_unique<ArrayTable>(file, arrays);
}

}  // namespace clabi::detail
