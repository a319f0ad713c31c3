#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clabi::detail {

inline constexpr std::uint8_t no_base64_digit = 64;

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

inline constexpr auto base64_values = [] {
  std::array<std::uint8_t, 256> table{};
  table.fill(no_base64_digit);
  for (std::uint8_t i = 0; i < no_base64_digit; ++i)
    table[static_cast<std::uint8_t>(base64_digits[i])] = i;
  return table;
}();

/// Turns four digits into three bytes for as long as it can, and returns how often it did.
inline std::size_t decode_base64_groups(std::string_view text, std::span<std::byte> to) {
  const std::size_t most = std::min(text.size() / 4, to.size() / 3);
  std::size_t group = 0;
  for (; group < most; ++group) {
    unsigned bits = 0;
    unsigned seen = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      const unsigned value = base64_values[static_cast<std::uint8_t>(text[4 * group + i])];
      bits = bits << 6U | value;
      seen |= value;
    }
    if (seen >= no_base64_digit) break;
    for (std::size_t i = 0; i < 3; ++i)
      to[3 * group + i] = static_cast<std::byte>(bits >> (16 - 8 * i));
  }
  return group;
}

inline std::string base64_of(std::span<const std::byte> bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    unsigned bits = 0;
    for (std::size_t i = 0; i < count; ++i)
      bits |= std::to_integer<unsigned>(bytes[first + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i <= count; ++i)
      text[first / 3 * 4 + i] = base64_digits[bits >> (18 - 6 * i) & 63U];
  }
  return text;
}

}  // namespace clabi::detail
