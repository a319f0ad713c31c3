#include "compute/verify/enum_pairs.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// A name without case or underscores, and without the k of kFast.
std::string bare_name(std::string_view name) {
  if (name.size() > 1 && name[0] == 'k' && name[1] >= 'A' && name[1] <= 'Z') name.remove_prefix(1);
  std::string bare = lower_case(name);
  std::erase(bare, '_');
  return bare;
}

/// An enumerator's bare name, without the name of its enum at either end.
std::string enumerator_stem(std::string_view enumerator, std::string_view type) {
  std::string stem = bare_name(enumerator);
  if (stem.size() <= type.size()) return stem;
  if (stem.starts_with(type)) return stem.substr(type.size());
  return stem.ends_with(type) ? stem.substr(0, stem.size() - type.size()) : stem;
}

/// The pairs whose stems are equal. If few are, those that differ by one same prefix on each side,
/// as slow and fast do from M_SLOW and M_FAST. The flag tells whether a prefix was needed.
std::pair<std::vector<EnumeratorPair>, bool> pair_names(const Layout& host,
                                                        const EnumText& device) {
  const std::string type = bare_name(host.name);
  std::map<std::pair<std::string, std::string>, std::vector<EnumeratorPair>> by_prefixes;
  for (const Enumerator& ours : host.enumerators) {
    const std::string left = enumerator_stem(ours.name, type);
    for (const std::string_view theirs : device.enumerators) {
      const std::string right = enumerator_stem(theirs, type);
      const auto [in_left, in_right] =
          std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend());
      if (in_left == left.rbegin()) continue;
      by_prefixes[{{left.begin(), in_left.base()}, {right.begin(), in_right.base()}}].push_back(
          {&ours, theirs});
    }
  }
  const std::vector<EnumeratorPair>& equal = by_prefixes[{}];
  // A few names may end alike by chance, so a prefix must serve most of them, and serve best.
  std::size_t most =
      std::max({equal.size(), std::min(host.enumerators.size(), device.enumerators.size()) / 2,
                std::size_t{1}});
  const std::vector<EnumeratorPair>* best = &equal;
  for (const auto& [prefixes, pairs] : by_prefixes) {
    if (pairs.size() < most) continue;
    best = pairs.size() > most ? &pairs : &equal;
    most = pairs.size();
  }
  return {*best, best != &equal};
}

/// Whether the source declares one of the host's holders with this enum, or compares, assigns or
/// switches on it with one of its enumerators.
bool is_used_for(const HostEnum& host, const EnumText& device, Tokens source) {
  const auto at = [&](std::size_t i) { return i < source.size() ? source[i] : ""; };
  const auto is_enumerator = [&](std::size_t i) {
    return std::ranges::count(device.enumerators, at(i)) > 0;
  };
  for (std::size_t i = 2; i < source.size(); ++i) {
    if (!host.holders.contains(source[i])) continue;
    const std::size_t type = source[i - 1] == "*" ? i - 2 : i - 1;
    if (&source[type] == &device.body.back() || std::ranges::count(device.names, source[type]) > 0)
      return true;
    std::size_t next = i + 1;
    while (at(next) == "[") next += bracketed(source, next).size();
    const bool compares = (at(next) == "=" || at(next) == "!") && at(next + 1) == "=";
    if ((at(next) == "=" || compares) && is_enumerator(next + (compares ? 2 : 1))) return true;
    if (at(next) == ")" && at(next + 2) == "case" && is_enumerator(next + 3)) return true;
  }
  return false;
}

}  // namespace

std::vector<EnumText> find_enums(Tokens source) {
  std::vector<EnumText> enums;
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (source[i] != "enum") continue;
    EnumText found;
    const auto take_name = [&](std::size_t at) {
      at = past_attributes(source, at);
      if (at < source.size() && is_word(source[at])) found.names.push_back(source[at++]);
      return at;
    };
    std::size_t open = take_name(i + 1);
    // An underlying type may follow a colon.
    if (open < source.size() && source[open] == ":") {
      for (++open; open < source.size() && is_word(source[open]);) ++open;
    }
    if (open >= source.size() || source[open] != "{") continue;
    found.body = bracketed(source, open);
    take_name(open + found.body.size());
    for (const Tokens item : list_items(found.body)) found.enumerators.push_back(item.front());
    enums.push_back(std::move(found));
  }
  return enums;
}

EnumPairing pair_enum(const HostEnum& host, const std::vector<EnumText>& enums, Tokens source) {
  const std::string type = bare_name(host.layout->name);
  const std::size_t host_count = host.layout->enumerators.size();
  EnumPairing best;
  std::pair<int, std::size_t> best_rank{0, 0};
  for (const EnumText& device : enums) {
    auto [pairs, has_prefix] = pair_names(*host.layout, device);
    if (pairs.empty()) continue;
    const auto is_namesake = [&](std::string_view name) {
      return bare_name(name) == type || (name.ends_with("_t") && bare_name(name) == type + "t");
    };
    const auto names_type = [&](const EnumeratorPair& pair) {
      return bare_name(pair.device).starts_with(type);
    };
    const bool shares_most = 2 * pairs.size() > std::min(host_count, device.enumerators.size());
    // Enums with other names, such as Axis and {FLAG_X = 1, FLAG_Y = 2}, may differ on purpose.
    const bool lists_same_names = host_count > 1 && pairs.size() == host_count && !has_prefix &&
                                  device.enumerators.size() == host_count;
    int evidence = lists_same_names ? 1 : 0;
    if (shares_most && !has_prefix && std::ranges::all_of(pairs, names_type)) evidence = 2;
    if (std::ranges::any_of(device.names, is_namesake)) evidence = 3;
    if ((shares_most || evidence == 3) && is_used_for(host, device, source)) evidence += 4;
    if (const std::pair rank(evidence, pairs.size()); evidence > 0 && rank > best_rank) {
      best_rank = rank;
      best = {&device, std::move(pairs)};
    }
  }
  return best;
}

}  // namespace clabi::detail
