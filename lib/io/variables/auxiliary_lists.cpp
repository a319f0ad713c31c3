#include "io/variables/auxiliary_lists.hpp"

#include <algorithm>
#include <functional>

#include "io/fields/udunits.hpp"
#include "io/variables/positions.hpp"

namespace clabi::detail {

void take_auxiliary_list(VariableFile& file, const std::vector<const Variable*>& auxiliary,
                         GridDimension& d, FieldSource& source) {
  if (d.name.empty() || d.role == Role::other) return;
  std::vector<const Variable*> lists = auxiliary;
  std::erase_if(lists, [&](const Variable* list) {
    return list == d.position || list->dimensions.size() != 1 ||
           list->dimensions.front().name != d.name || role_of(*list) != Role::unknown;
  });
  const auto vertical =
      std::ranges::find_if(lists, [](const Variable* list) { return is_vertical(*list); });
  if (vertical != lists.end() && d.role >= Role::z) {
    d.role = Role::z;
    lists = {*vertical};
  } else if (d.position != nullptr) {
    // Beside a coordinate variable, a list that is not in a unit of length may be any label.
    std::erase_if(lists, [](const Variable* list) { return !is_unit_like(unit_of(list), "m"); });
  }
  if (lists.empty() || (d.position != nullptr && !is_index(*d.position))) return;
  const auto is_usable = [&](const Variable* list) {
    const std::vector<double> values = read_coordinates(file, *list);
    return std::ranges::adjacent_find(values, std::not_fn(std::less())) == values.end() ||
           std::ranges::adjacent_find(values, std::not_fn(std::greater())) == values.end();
  };
  std::erase_if(lists, std::not_fn(is_usable));
  if (lists.empty()) return;
  d.position = lists.front();
  if (lists.size() == 1) return;
  source.say(warning("coordinates_guessed",
                     "both {} and {} could be the coordinates of {}, and the first is taken; an "
                     "attribute axis on the right one would settle that",
                     quote(lists[0]->name), quote(lists[1]->name), quote(d.label)));
}

}  // namespace clabi::detail
