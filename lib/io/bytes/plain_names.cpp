#include "io/bytes/plain_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/platform/encoding.hpp"

namespace clabi::detail {
namespace {

/// Controls, line breaks, marks that reverse the text, and what XML or Cairo refuses.
bool is_unprintable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  return code < 0x20 || within(0x7f, 0x9f) || within(0x2028, 0x202e) || within(0x2066, 0x2069) ||
         within(0xfdd0, 0xfdef) || code == 0xfeff || (code & 0xfffeU) == 0xfffe || code > 0x10ffff;
}

}  // namespace

std::string plain_name(std::string_view name, std::size_t most_bytes) {
  // Each character takes a byte or more, so no later one can be kept.
  std::u32string characters = characters_of(name).substr(0, most_bytes);
  std::ranges::replace_if(characters, is_unprintable, U'_');
  std::string plain = utf8_of(characters);
  for (; plain.size() > most_bytes; plain = utf8_of(characters)) characters.pop_back();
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
