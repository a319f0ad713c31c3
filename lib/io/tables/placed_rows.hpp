#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "io/tables/column_names.hpp"

namespace clabi::detail {

/// Keeps the rows that have this value in this column.
struct RowFilter {
  std::size_t column = 0;
  double value = 0;
};

/// The chosen rows of a table, each with its position.
struct PlacedRows {
  using Visitor = std::function<void(const Point& position, double value, std::uint64_t line)>;

  /// Gives each row's value in `column`, if there is one. An axis with no column is at 0.
  void scan(std::optional<std::size_t> column, const Visitor& visit) const;

  Table* table = nullptr;
  AxisColumns coordinates{};
  std::vector<RowFilter> filters{};
};

}  // namespace clabi::detail
