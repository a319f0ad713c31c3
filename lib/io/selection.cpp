#include "io/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::optional<std::size_t> selected_index(const ReadOptions& options, std::string_view dimension,
                                          std::size_t size) {
  for (const auto& [name, index] : options.select) {
    if (lower_case(name) != lower_case(dimension)) continue;
    if (index < size) return index;
    throw InputError(fmt::format("--select has {}={}, but the indices of {} are 0 to {}", name,
                                 index, quote(dimension), size - 1));
  }
  return std::nullopt;
}

void check_selection(const ReadOptions& options, FieldSource& source) {
  source.heeds.select = !source.dimensions.empty();
  if (!source.heeds.select) return;
  std::vector<std::string> known;
  for (const auto& dimension : source.dimensions) known.push_back(quote(dimension.first));
  for (const auto& asked : options.select) {
    if (std::ranges::count(known, lower_case(quote(asked.first)), lower_case) > 0) continue;
    throw InputError(fmt::format("it has no dimension {} to select from, only {}",
                                 quote(asked.first), fmt::join(known, " and ")));
  }
}

}  // namespace clabi::detail
