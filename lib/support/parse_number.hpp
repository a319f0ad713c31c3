#pragma once

#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace clabi::detail {

/// The whole of `text` as an integer, under any locale.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The whole of `text` as a number, under any locale. It may be nan, inf or Fortran's 1.5D3.
inline std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (rest.starts_with('D') || rest.starts_with('d')) {
    std::string respelled(text);
    respelled[text.size() - rest.size()] = 'e';
    return parse_number(respelled);
  }
  if (!rest.empty()) return std::nullopt;
  if (error == std::errc{}) return value;
  const bool tiny = text.find('-', 1) != std::string_view::npos;
  const double size = tiny ? 0 : std::numeric_limits<double>::infinity();
  return text.starts_with('-') ? -size : size;
}

}  // namespace clabi::detail
