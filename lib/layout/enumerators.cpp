#include "clabi/layout/detail/enumerators.hpp"

#include <algorithm>
#include <vector>

#include "clabi/layout/reflect.hpp"
#include "layout/identifiers.hpp"
#include "layout/scalars.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The items of the list in "... Values = {Mode::on, (Mode)1}]". Clang brackets it with < and >,
/// and MSVC gives it as "spelled_values<...>".
std::vector<std::string_view> spelled_items(std::string_view spelled) {
  const std::string_view lead = contains(spelled, "Values = ") ? "Values = " : "spelled_values";
  std::vector<std::string_view> items;
  if (spelled.find(lead) == std::string_view::npos) return items;
  std::size_t start = spelled.find(lead) + lead.size() + 1;
  int depth = 0;
  for (std::size_t i = start; i < spelled.size() && depth >= 0; ++i) {
    const char mark = spelled[i];
    if (mark == '(' || mark == '<' || mark == '{') ++depth;
    if (mark == ')' || mark == '>' || mark == '}') --depth;
    if (depth < 0 || (depth == 0 && mark == ',')) {
      items.push_back(spelled.substr(start, i - start));
      start = i + 1;
    }
  }
  return items;
}

/// The name that an item ends with. It is empty for a number.
std::string enumerator_in(std::string_view item) {
  const std::string name(
      std::find_if_not(item.rbegin(), item.rend(), is_identifier_character).base(), item.end());
  return name.find_first_of("0123456789") == 0 ? "" : name;
}

/// `value` as the integer type `scalar` holds it.
std::int64_t converted_to(Scalar scalar, std::int64_t value) {
  const std::size_t unused = 64 - 8 * scalar_size(scalar);
  const std::uint64_t top = static_cast<std::uint64_t>(value) << unused;
  return is_signed_integer(scalar) ? static_cast<std::int64_t>(top) >> unused
                                   : static_cast<std::int64_t>(top >> unused);
}

}  // namespace

Layout enum_layout(Scalar scalar, std::string_view qualified_name,
                   std::span<const std::int64_t> values, std::string_view spelled) {
  Layout layout = scalar_layout(scalar, true);
  const std::vector<std::string_view> items = spelled_items(spelled);
  if (items.size() != values.size()) return layout;
  layout.name = short_identifier(qualified_name);
  layout.qualified_name = qualified_name;
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::string name = enumerator_in(items[i]);
    if (name.empty()) continue;
    layout.enumerators.push_back({std::move(name), converted_to(scalar, values[i])});
  }
  std::ranges::sort(layout.enumerators, {}, &Enumerator::value);
  return layout;
}

}  // namespace clabi::detail
