#pragma once

// The one place where bytes become text. Within clabi, text is UTF-8.

#include <cstddef>
#include <string>
#include <string_view>

namespace clabi::detail {

struct Encoding {
  /// As iconv spells it.
  const char* name = "UTF-8";
  /// The byte-order mark that the text begins with, if any.
  std::string_view mark{};

  bool is_utf8() const { return std::string_view(name) == "UTF-8"; }
};

/// The encoding that a text's first bytes declare. With no byte-order mark it is UTF-8.
inline Encoding encoding_of_text(std::string_view start) {
  for (const Encoding& encoding :
       {Encoding{"UTF-8", "\xef\xbb\xbf"}, Encoding{"UTF-16LE", "\xff\xfe"},
        Encoding{"UTF-16BE", "\xfe\xff"}}) {
    if (start.starts_with(encoding.mark)) return encoding;
  }
  return {};
}

/// Appends `bytes` to `text` as UTF-8, up to the first that is no whole character. Returns how many
/// bytes it took. Throws SystemError if the system's iconv lacks the encoding.
std::size_t decode(std::string_view bytes, const Encoding& encoding, std::string& text);

/// The characters of UTF-8 text. A byte that UTF-8 does not allow stands for itself, as in Latin-1.
std::u32string characters_of(std::string_view text);
std::string utf8_of(std::u32string_view characters);

}  // namespace clabi::detail
