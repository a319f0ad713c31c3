#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace clabi::detail {

inline constexpr std::uint8_t no_base64_digit = 64;

inline constexpr auto base64_values = [] {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> table{};
  table.fill(no_base64_digit);
  for (std::uint8_t i = 0; i < no_base64_digit; ++i)
    table[static_cast<std::uint8_t>(digits[i])] = i;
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

}  // namespace clabi::detail
