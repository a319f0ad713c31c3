#include "io/tecplot/tecplot_file.hpp"

#include <fmt/format.h>

#include <set>

namespace clabi::detail {
namespace {

/// For each variable, and last for the elements: the zone that it is shared from.
std::vector<std::optional<std::size_t>> lenders_of(const ZoneLayout& layout) {
  std::vector<std::optional<std::size_t>> lenders;
  for (const auto& variable : layout.variables) lenders.push_back(variable.shared_from);
  lenders.push_back(layout.elements ? layout.elements->shared_from : std::nullopt);
  return lenders;
}

/// Whether two zones agree on the size of a variable, or after the last on their elements.
bool can_share(const ZoneLayout& one, const ZoneLayout& other, std::size_t item) {
  if (one.variables.size() != other.variables.size()) return false;
  if (item < one.variables.size())
    return one.count_of(one.variables[item]) == other.count_of(other.variables[item]);
  return one.elements && other.elements && one.shape == other.shape &&
         one.elements->count == other.elements->count && one.elements->type == other.elements->type;
}

}  // namespace

TecplotFile::TecplotFile(TextFile text)
    : words(std::move(text)), outline(read_tecplot_outline(words)) {}

const ZoneLayout& TecplotFile::layout(std::size_t zone) {
  if (const auto known = layouts_.find(zone); known != layouts_.end()) return known->second;
  constexpr std::size_t most_variables = 1'000'000;
  const ZoneLayout& found = layouts_.emplace(zone, zone_layout(words, outline, zone)).first->second;
  variable_count_ += found.variables.size();
  if (variable_count_ > most_variables) {
    fail_in_zone(
        words, outline.zones[zone],
        fmt::format("the zones have more than the limit of {} variables in all", most_variables));
  }
  return found;
}

const std::vector<std::size_t>& TecplotFile::owners(std::size_t zone) {
  // A chain of sharing may run through thousands of zones, which is too deep for recursion.
  std::set<std::size_t> needed;
  for (std::vector waiting{zone}; !waiting.empty();) {
    const std::size_t next = waiting.back();
    waiting.pop_back();
    if (owners_.contains(next) || !needed.insert(next).second) continue;
    for (const std::optional<std::size_t>& lender : lenders_of(layout(next))) {
      if (lender) waiting.push_back(*lender);
    }
  }
  for (const std::size_t next : needed) owners_[next] = find_owners(next);
  return owners_.at(zone);
}

std::vector<std::size_t> TecplotFile::find_owners(std::size_t zone) {
  std::vector<std::size_t> found;
  for (const std::optional<std::size_t>& lender : lenders_of(layout(zone))) {
    if (lender && !can_share(layout(zone), layout(*lender), found.size())) {
      fail_in_zone(words, outline.zones[zone],
                   "the zone shares a variable or its elements with one of another size");
    }
    found.push_back(lender ? owners_.at(*lender)[found.size()] : zone);
  }
  return found;
}

const std::vector<TecplotWords::Place>& TecplotFile::block_starts(std::size_t zone) {
  const ZoneLayout& blocks = layout(zone);
  std::vector<TecplotWords::Place>& starts = block_starts_[zone];
  if (!starts.empty()) return starts;
  words.seek({outline.zones[zone].data});
  for (const auto& variable : blocks.variables) {
    starts.push_back(words.place());
    if (variable.is_stored()) words.skip_numbers(blocks.count_of(variable));
  }
  starts.push_back(words.place());
  return starts;
}

}  // namespace clabi::detail
