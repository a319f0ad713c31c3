#include "trace/attributes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "support/text.hpp"
#include "trace/geometry.hpp"

namespace clabi::detail {
namespace {

WantedAttribute find_attribute(const std::string& name, const VectorField& field) {
  if (const QuantityInfo* info = find_quantity(name)) {
    if (info->quantity == Quantity::vorticity && FieldAccess::data(field).is_staggered) {
      throw InputError(failure("unknown_attribute",
                               "a staggered field has its vorticity only on the cells' edges; "
                               "compute it as an array, and ask for that"));
    }
    return {std::string(info->array_name), info->components, info->quantity};
  }
  if (name == release_time_name && FieldAccess::series(field)) return {name, 1, std::nullopt};
  std::vector<std::string> known;
  for (const QuantityInfo& info : quantities) known.emplace_back(info.name);
  for (const auto& array : FieldAccess::arrays(field)) {
    if (array->name == name) return {name, array->components, std::nullopt, array.get()};
    known.push_back(printable(array->name));
  }
  throw InputError(failure("unknown_attribute",
                           "there is no attribute '{}'; choose from {}, or give the field that "
                           "array when it is read or made",
                           printable(name), fmt::format("{}", fmt::join(known, ", "))));
}

}  // namespace

std::vector<WantedAttribute> find_attributes(const std::vector<std::string>& names,
                                             const VectorField& field) {
  std::vector<WantedAttribute> all;
  for (const std::string& name : names) {
    WantedAttribute wanted = find_attribute(name, field);
    if (std::ranges::count(all, wanted.name, &WantedAttribute::name) == 0)
      all.push_back(std::move(wanted));
  }
  return all;
}

double world_unit_of(Quantity quantity, const GeometryFacts& facts) {
  const double length = facts.cell_width * facts.length_unit;
  const double speed = facts.speed_unit / facts.vector_scale;
  if (quantity == Quantity::time) return length / (speed * facts.pace);
  if (quantity == Quantity::arc_length) return length;
  return quantity == Quantity::vorticity ? speed * facts.pace / facts.length_unit : speed;
}

float2 split_factor(double factor) {
  factor = std::clamp(factor, 0x1p-250, 0x1p250);
  const double first = std::ldexp(1.0, std::ilogb(factor) / 2);
  return {static_cast<float>(first), static_cast<float>(factor / first)};
}

}  // namespace clabi::detail
