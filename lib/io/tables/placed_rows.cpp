#include "io/tables/placed_rows.hpp"

#include <algorithm>

#include "io/tables/column_roles.hpp"

namespace clabi::detail {

void PlacedRows::scan(std::optional<std::size_t> column, const Visitor& visit) const {
  std::vector<std::size_t> wanted = present_columns(coordinates);
  const std::size_t rank = wanted.size();
  const auto place_of = [&](std::size_t other) {
    const auto place = static_cast<std::size_t>(std::ranges::find(wanted, other) - wanted.begin());
    if (place == wanted.size()) wanted.push_back(other);
    return place;
  };
  const std::size_t value_at = column ? place_of(*column) : 0;
  std::vector<RowFilter> by_place;
  for (const RowFilter& filter : filters)
    by_place.push_back({place_of(filter.column), filter.value});
  table->scan(wanted, [&](std::span<const double> values, std::uint64_t line) {
    for (const RowFilter& filter : by_place) {
      if (values[filter.column] != filter.value) return;
    }
    check_position(*table, wanted, values.first(rank), line);
    Point position{};
    for (std::size_t axis = 0, i = 0; axis < 3; ++axis) {
      if (coordinates[axis]) position[axis] = values[i++];
    }
    visit(position, values[value_at], line);
  });
}

}  // namespace clabi::detail
