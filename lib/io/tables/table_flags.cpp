#include "io/tables/table_flags.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "io/tables/column_names.hpp"

namespace clabi::detail {

std::optional<MaskRule> flag_rule(const Column& column, const std::string& array) {
  const std::string key = name_key(column.name);
  // Insight's choice code.
  if (key == "chc") return MaskRule{array, [](double code) { return code <= 0; }, "is 0 or less"};
  // DaVis, PIVlab, and ParaView after resampling.
  if (is_one_of(key, {"valid", "isvalid", "vectortype", "typevector", "vtkvalidpointmask"})) {
    return MaskRule{array, [](double value) { return value == 0; }, "is 0"};
  }
  // OpenPIV. An empty cell flags nothing.
  if (is_one_of(key, {"mask", "masked", "flag", "flags", "invalid", "outlier", "outliers"})) {
    return MaskRule{array, [](double value) { return std::abs(value) > 0; }, "is not 0"};
  }
  return std::nullopt;
}

bool may_be_flags(Table& table, std::size_t column) {
  const Column& about = table.columns[column];
  if (!about.label.empty() && !is_one_of(name_key(about.name), {"status", "type", "code"})) {
    return false;
  }
  std::bitset<64> seen;
  bool is_whole = true;
  table.scan(std::array{column}, [&](std::span<const double> values, std::uint64_t) {
    const double value = values[0];
    is_whole = is_whole && std::abs(value) < 32 && value == std::floor(value);
    if (is_whole) seen.set(static_cast<std::size_t>(value + 32));
  });
  return is_whole && seen.count() >= 2 && seen.count() <= 4;
}

bool is_usual_fill_value(double value) {
  constexpr std::array fills{-999.0, -9999.0, -99999.0, -999999.0, -999.9, -9999.9, 9999.0, 9.99e9};
  return std::ranges::find(fills, value) != fills.end();
}

}  // namespace clabi::detail
