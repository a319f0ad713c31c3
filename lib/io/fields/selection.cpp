#include "io/fields/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/bytes/input_file.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::optional<std::size_t> selected_index(const ReadOptions& options, std::string_view dimension,
                                          std::size_t size) {
  for (const auto& [name, index] : options.select) {
    if (lower_case(name) != lower_case(dimension)) continue;
    if (index < size) return index;
    throw InputError(failure("index_out_of_range",
                             "{} has {}={}, but the indices of {} are 0 to {}", Option{"select"},
                             name, index, quote(dimension), size - 1));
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
    throw InputError(failure("no_such_dimension", "it has no dimension {} to select from, only {}",
                             quote(asked.first), fmt::to_string(fmt::join(known, " and "))));
  }
}

Message first_of_several(std::string_view dimension, std::size_t size) {
  return warning("first_of_several", "{} is at the first of its {} values; {} chooses another",
                 printable(dimension), size, Option{"select", "INDEX", printable(dimension)});
}

Message last_of_several(std::string_view time, std::size_t size) {
  return warning("last_of_several", "time is at {}, the last of its {} values; {} chooses another",
                 time, size, Option{"select", "INDEX", "time"});
}

std::size_t select_along(const std::string& dimension, std::size_t size, const ReadOptions& options,
                         FieldSource& source) {
  source.dimensions[dimension] = size;
  source.times = {dimension, size};
  check_selection(options, source);
  const std::optional<std::size_t> index = selected_index(options, dimension, size);
  if (!index && size > 1) source.say(first_of_several(dimension, size));
  return index.value_or(0);
}

}  // namespace clabi::detail
