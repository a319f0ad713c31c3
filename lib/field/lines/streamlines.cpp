#include "clabi/field/streamlines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/lines/quantities.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

std::vector<Point> transformed(std::span<const LocalPoint> points, const Transform& transform) {
  std::vector<Point> world(points.size());
  std::ranges::transform(points, world.begin(), transform);
  return world;
}

}  // namespace

std::string_view to_string(Reason reason) {
  constexpr std::array<std::string_view, 12> names{
      "not_traced", "left_domain", "seed_outside",   "invalid_value",
      "max_length", "max_steps",   "stagnant",       "closed_loop",
      "too_close",  "max_time",    "stop_condition", "max_crossings"};
  const auto index = static_cast<std::size_t>(reason);
  return index < names.size() ? names[index] : "unknown";
}

void detail::LineData::clear() {
  points.resize(0);
  summaries.resize(0);
  for (AttributeData& attribute : attributes) attribute.values.resize(0);
  offsets.resize(1);
  offsets.span()[0] = 0;
}

detail::LineData& detail::FieldAccess::recycle(Streamlines& lines) {
  if (lines.data_.use_count() != 1) lines.data_ = std::make_shared<LineData>();
  lines.data_->clear();
  return *lines.data_;
}

Streamlines::Streamlines() = default;

const detail::LineData& Streamlines::data() const {
  static const detail::LineData none;
  return data_ ? *data_ : none;
}

std::span<const LocalPoint> Streamlines::points() const { return data().points.span(); }
std::span<const std::uint64_t> Streamlines::offsets() const { return data().offsets.span(); }
std::span<const LineSummary> Streamlines::summaries() const { return data().summaries.span(); }
const Transform& Streamlines::to_world() const { return data().to_world; }

std::vector<Attribute> Streamlines::attributes() const {
  std::vector<Attribute> all;
  for (const auto& [name, components, values] : data().attributes)
    all.push_back({name, components, values.span()});
  return all;
}

Attribute Streamlines::attribute(std::string_view name) const {
  const detail::QuantityInfo* derived = detail::find_quantity(name);
  std::vector<std::string> names;
  for (const Attribute& held : attributes()) {
    if (held.name == (derived != nullptr ? derived->array_name : name)) return held;
    names.push_back(held.name);
  }
  throw InputError(detail::failure(
      "no_such_attribute", "the lines have no attribute '{}', only [{}]; ask for it when tracing",
      name, fmt::to_string(fmt::join(names, ", "))));
}

std::span<const LocalPoint> Streamlines::line(std::size_t index) const {
  if (index >= size()) {
    throw InputError(
        detail::failure("out_of_range", "there is no line {} among {} lines", index, size()));
  }
  return points().subspan(offsets()[index], offsets()[index + 1] - offsets()[index]);
}

std::vector<Point> Streamlines::world_line(std::size_t index) const {
  return transformed(line(index), to_world());
}

std::vector<Point> Streamlines::world_points() const { return transformed(points(), to_world()); }

}  // namespace clabi
