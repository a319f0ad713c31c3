#include "io/tables/lattice_lines.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string_view>

#include "io/tables/cells.hpp"
#include "support/parse_number.hpp"

namespace clabi::detail {
namespace {

std::vector<double> gaps_between(std::span<const double> values) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < values.size(); ++i) gaps.push_back(values[i] - values[i - 1]);
  return gaps;
}

LatticeLines joined_within(std::span<const double> values, double gap) {
  LatticeLines lines;
  for (std::size_t first = 0, last = 0; first < values.size(); first = ++last) {
    while (last + 1 < values.size() && values[last + 1] - values[last] <= gap) ++last;
    lines.positions.push_back(values[(first + last) / 2]);
    lines.limits.push_back(values[last]);
    lines.spread = std::max(lines.spread, values[last] - values[first]);
  }
  return lines;
}

/// Joins values that lie in clusters, each far narrower than any gap between two.
LatticeLines clustered(std::span<const double> values) {
  constexpr double widest_in_cells = 0.04;
  std::vector<double> gaps = gaps_between(values);
  std::ranges::sort(gaps, std::greater());
  for (std::size_t i = 1; i < gaps.size(); ++i) {
    const double widest = widest_in_cells * gaps[i - 1];
    if (gaps[i] > widest) continue;
    LatticeLines lines = joined_within(values, gaps[i]);
    if (lines.spread <= widest) return lines;
  }
  return joined_within(values, 0);
}

/// What the last digit of the largest value is worth, whether the values were printed with so many
/// decimals or with so many digits in all.
double last_digit_unit(std::span<const double> values) {
  int most_digits = 1;
  int highest = std::numeric_limits<double>::min_exponent10;
  for (const double value : values) {
    if (value == 0) continue;
    std::array<char, 32> buffer{};
    const std::string_view text(
        buffer.data(),
        std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr);
    const std::size_t e = text.find('e');
    const auto digits = static_cast<int>(std::ranges::count_if(text.substr(0, e), is_digit));
    most_digits = std::max(most_digits, digits);
    highest = std::max(highest, parse_integer<int>(text.substr(e + 1)).value_or(0));
  }
  return std::pow(10.0, highest - most_digits + 1);
}

}  // namespace

void DistinctValues::add(double value) {
  const auto known = std::span(values_).first(sorted_count_);
  if (std::ranges::binary_search(known, value)) return;
  // Adding 0 makes -0 plain.
  values_.push_back(value + 0.0);
  if (values_.size() > 2 * sorted_count_ + 16) sorted();
}

const std::vector<double>& DistinctValues::sorted() {
  std::ranges::sort(values_);
  values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  sorted_count_ = values_.size();
  return values_;
}

std::size_t LatticeLines::index_of(double value) const {
  return static_cast<std::size_t>(std::lower_bound(limits.begin(), limits.end() - 1, value) -
                                  limits.begin());
}

LatticeLines lattice_lines(std::span<const double> values, Slack slack, double extent) {
  if (slack == Slack::none) return joined_within(values, 0);
  const double width = values.back() - values.front();
  // A plane, with noise across it.
  if (width <= (slack == Slack::print ? 1e-4 : 1e-9) * extent) return joined_within(values, width);
  if (slack == Slack::print) return clustered(values);
  return joined_within(values, 0x1p-21 * std::max(-values.front(), values.back()));
}

std::vector<double> skipped_lines(std::span<const double> positions) {
  const std::vector<double> gaps = gaps_between(positions);
  if (gaps.size() < 4) return {};
  std::vector<double> by_size = gaps;
  std::ranges::sort(by_size);
  const double cell = by_size[3 * (gaps.size() - 1) / 4];
  const auto is_cell = [&](std::size_t i) { return i < gaps.size() && gaps[i] < 1.5 * cell; };
  std::vector<double> skipped;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const double cells = std::max(1.0, std::round(gaps[i] / cell));
    if (!(std::abs(gaps[i] / cells - cell) < 0.02 * cell)) return {};
    if (cells == 1) continue;
    if (i == 0 || !is_cell(i - 1) || !is_cell(i + 1) ||
        cells + static_cast<double>(skipped.size()) > 4 * static_cast<double>(gaps.size())) {
      return {};
    }
    for (std::size_t k = 1; k < static_cast<std::size_t>(cells); ++k) {
      skipped.push_back(positions[i] + gaps[i] * static_cast<double>(k) / cells);
    }
  }
  return skipped;
}

std::vector<double> without_print_rounding(std::vector<double> positions) {
  if (positions.size() < 3) return positions;
  const auto cells = static_cast<double>(positions.size() - 1);
  const double spacing = (positions.back() - positions.front()) / cells;
  // A value and the line through the ends are each off by up to half a unit. A few short numbers
  // fit that by chance, so they must come closer.
  const double slack =
      std::min(0.999 * last_digit_unit(positions), (cells < 8 ? 0.03 : 0.2) * spacing);
  std::vector<double> even(positions.size());
  for (std::size_t i = 0; i < even.size(); ++i) {
    even[i] = std::lerp(positions.front(), positions.back(), static_cast<double>(i) / cells);
    if (!(std::abs(even[i] - positions[i]) <= slack)) return positions;
  }
  return even;
}

}  // namespace clabi::detail
