#include "streamlines/flags/byte_count.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clabi/error.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

std::optional<double> bytes_in(std::string_view unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  unit.remove_prefix(1);
  if (prefix == std::string_view::npos) return std::nullopt;
  if (!unit.empty() && unit != "b" && unit != "i" && unit != "ib") return std::nullopt;
  return std::pow(unit == "b" ? 1000.0 : 1024.0, static_cast<double>(prefix + 1));
}

}  // namespace

std::size_t parse_byte_count(const std::string& flag, const std::string& value) {
  const std::string text = detail::lower_case(value);
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const auto number =
      detail::parse_number(detail::trimmed(std::string_view(text).substr(0, digits)));
  const auto unit = bytes_in(detail::trimmed(std::string_view(text).substr(digits)));
  const double bytes = number && unit ? std::round(*number * *unit) : 0;
  if (!(bytes >= 1 && bytes < 0x1p63)) {
    throw InputError(
        fmt::format("{} is '{}'; it takes a size above 0, in bytes or with a unit, as in 2e9, "
                    "500M, 2GB or 1.5GiB",
                    flag, value));
  }
  return static_cast<std::size_t>(bytes);
}

}  // namespace clabi::tools
