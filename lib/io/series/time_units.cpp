#include "io/series/time_units.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/io/read.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/udunits.hpp"
#include "support/message.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail {
namespace {

/// Gives a text such as "90min" in another unit.
std::optional<double> amount_in(std::string_view unit, std::string_view text) {
  const std::size_t last_digit = text.find_last_of("0123456789.");
  if (last_digit == std::string_view::npos) return std::nullopt;
  const std::optional<double> count = parse_number(text.substr(0, last_digit + 1));
  const std::optional<double> each = unit_ratio({trimmed(text.substr(last_digit + 1))}, {unit});
  return count && each ? std::optional(*count * *each) : std::nullopt;
}

[[noreturn]] void refuse_amount(std::string_view text, std::string_view why) {
  throw InputError(
      failure("invalid_option", "{} {}{}", quote(text), why,
              converts_units() ? "" : " (clabi has no UDUNITS-2 here, to read units)"));
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  unit = unit.substr(0, unit.find(" since "));
  return unit.empty() ? std::nullopt : unit_ratio({unit}, {"s"});
}

bool is_standard_calendar(std::string_view calendar) {
  return calendar.empty() || calendar == "standard" || calendar.ends_with("gregorian");
}

}  // namespace detail

double parse_duration(std::string_view text, const VectorField& field) {
  if (const std::optional<double> number = detail::parse_number(text)) return *number;
  const std::optional<double> seconds = detail::amount_in("s", text);
  if (!seconds) detail::refuse_amount(text, "is no duration, such as 2.5, 3d, 6h or 90min");
  if (const auto unit = detail::FieldAccess::data(field).seconds) return *seconds / *unit;
  detail::refuse_amount(
      text, "has a unit, but the file gives its vectors none of speed; give a plain number");
}

double parse_length(std::string_view text, const VectorField& field) {
  if (const std::optional<double> number = detail::parse_number(text)) return *number;
  const std::optional<double> metres = detail::amount_in("m", text);
  if (!metres) detail::refuse_amount(text, "is no length, such as 2.5 or 500km");
  if (const auto unit = detail::FieldAccess::data(field).metres) return *metres / *unit;
  detail::refuse_amount(text,
                        "has a unit, but the file gives its positions none; give a plain number");
}

double parse_time(std::string_view text, const FieldSeries& series) {
  if (const std::optional<double> number = detail::parse_number(text)) return *number;
  const detail::TimeAxis& axis = detail::time_axis_of(series);
  if (detail::amount_in("s", text))
    return axis.times.front() + parse_duration(text, series.snapshot(0)) / axis.scale;
  if (!detail::contains(axis.unit, " since ") || !detail::is_standard_calendar(axis.calendar)) {
    detail::refuse_amount(text,
                          "is no number or duration, and the series has no dates in the "
                          "standard calendar; give a number on its axis of time");
  }
  const bool has_day = std::ranges::count(text.substr(0, 10), '-') == 2;
  const auto time = detail::convert_time(0, fmt::format("s since {}", text), axis.unit);
  if (has_day && time) return *time;
  detail::refuse_amount(text, "is no time, such as 12.5, 6h or 2020-01-31T06:00");
}

}  // namespace clabi
