// Windows has no iconv, and its own converters do not say where text stops being valid.

#include "support/platform/encoding.hpp"

#include <boost/endian/conversion.hpp>
#include <boost/locale/utf.hpp>
#include <cstring>
#include <iterator>

namespace clabi::detail {
namespace {

namespace utf = boost::locale::utf;

/// Appends up to the first unit that begins no whole character. Returns how many units it took.
template <class From, class To>
std::size_t transcode(std::basic_string_view<From> units, std::basic_string<To>& out) {
  for (auto next = units.begin(); next != units.end();) {
    const auto taken = static_cast<std::size_t>(next - units.begin());
    const utf::code_point character = utf::utf_traits<From>::decode(next, units.end());
    if (character == utf::illegal || character == utf::incomplete) return taken;
    utf::utf_traits<To>::encode(character, std::back_inserter(out));
  }
  return units.size();
}

}  // namespace

std::size_t decode(std::string_view bytes, const Encoding& encoding, std::string& text) {
  if (encoding.is_utf8()) return transcode(bytes, text);
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (std::string_view(encoding.name).ends_with("BE")) {
    for (char16_t& unit : units) boost::endian::big_to_native_inplace(unit);
  }
  return 2 * transcode(std::u16string_view(units), text);
}

std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  for (;; text.remove_prefix(1)) {
    text.remove_prefix(transcode(text, characters));
    if (text.empty()) return characters;
    characters += static_cast<unsigned char>(text.front());
  }
}

std::string utf8_of(std::u32string_view characters) {
  std::string text;
  transcode(characters, text);
  return text;
}

}  // namespace clabi::detail
