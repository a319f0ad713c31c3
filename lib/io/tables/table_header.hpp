#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/tables/dialect.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// What stands above a delimited table's rows.
struct TableHeader {
  /// Empty if the table has no header.
  std::vector<Column> columns;
  /// The header as it is written, or empty.
  std::string line;
  /// An index into the sample's lines.
  std::size_t first_row = 0;
  bool is_davis = false;
  /// The first column only counts the rows.
  bool has_index = false;
  /// These three are as in Table.
  std::optional<Message> fault;
  std::optional<UnreadLine> title;
  std::optional<UnreadLine> doubtful_row;
  /// The line "0,1,2" of a table with no index, which is taken for pandas' numbers of the columns.
  std::optional<UnreadLine> column_numbers;
};

TableHeader find_header(std::string_view file, const std::vector<SampleLine>& lines,
                        const Dialect& dialect);

}  // namespace clabi::detail
