#include "io/bytes/plain_names.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace clabi::detail {
namespace {

struct Character {
  char32_t code;
  std::size_t bytes;
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const Character single{lead, 1};
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return single;
  char32_t code = lead & (0x7fU >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >> 6U != 2) return single;
    code = code << 6U | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code < least[bytes - 2] || code > 0x10ffff || is_surrogate ? single
                                                                    : Character{code, bytes};
}

/// Controls, line breaks, marks that reverse the text, and what XML or Cairo refuses.
bool is_unprintable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  return code < 0x20 || within(0x7f, 0x9f) || within(0x2028, 0x202e) || within(0x2066, 0x2069) ||
         within(0xfdd0, 0xfdef) || code == 0xfeff || (code & 0xfffeU) == 0xfffe;
}

}  // namespace

std::string plain_name(std::string_view name, std::size_t most_bytes) {
  std::string plain;
  while (!name.empty()) {
    const auto [code, bytes] = first_character(name);
    std::string next(name.substr(0, bytes));
    if (is_unprintable(code)) {
      next = "_";
    } else if (bytes == 1 && code >= 0x80) {
      next = {static_cast<char>(0xc0U | code >> 6U), static_cast<char>(0x80U | (code & 0x3fU))};
    }
    if (plain.size() + next.size() > most_bytes) break;
    plain += next;
    name.remove_prefix(bytes);
  }
  return plain.empty() ? "unnamed" : plain;
}

std::string xml_escaped(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array<std::string_view, 5> entities{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
  std::string escaped;
  for (const char& c : text) {
    const std::size_t index = special.find(c);
    escaped += index == std::string_view::npos ? std::string_view(&c, 1) : entities[index];
  }
  return escaped;
}

std::string UniqueNames::claim(const std::string& name) {
  std::string unique = name;
  for (int number = 2; !taken_.insert(unique).second; ++number) {
    unique = fmt::format("{}_{}", name, number);
  }
  return unique;
}

}  // namespace clabi::detail
