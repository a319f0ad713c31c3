#include "support/platform/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// The encoding of char32_t. Unlike UTF-32, it needs none of glibc's loadable modules.
constexpr const char* native_ucs4 = std::endian::native == std::endian::big ? "UCS-4BE" : "UCS-4LE";

class Iconv {
 public:
  Iconv(const char* to, const char* from) {
    iconv_t opened = iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
      const std::error_code cause(errno, std::generic_category());
      throw SystemError(system_failure(fmt::format("iconv cannot read {} text", from), cause));
    }
    handle_.reset(opened);
  }

  /// Converts up to the first byte that is no whole character. Returns how many bytes it took.
  template <class Char>
  std::size_t append(std::string_view bytes, std::basic_string<Char>& out) {
    // iconv only reads its input, though it does not declare that const.
    char* from = const_cast<char*>(bytes.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    std::size_t unread = bytes.size();
    std::array<Char, 1024> piece{};
    for (bool is_full = unread > 0; is_full;) {
      char* to = reinterpret_cast<char*>(piece.data());
      std::size_t room = sizeof piece;
      is_full = iconv(handle_.get(), &from, &unread, &to, &room) == SIZE_MAX && errno == E2BIG;
      out.append(piece.data(), piece.size() - room / sizeof(Char));
    }
    return bytes.size() - unread;
  }

 private:
  std::unique_ptr<void, int (*)(iconv_t)> handle_{nullptr, iconv_close};
};

}  // namespace

std::size_t decode(std::string_view bytes, const Encoding& encoding, std::string& text) {
  return Iconv("UTF-8", encoding.name).append(bytes, text);
}

std::u32string characters_of(std::string_view text) {
  Iconv converter(native_ucs4, "UTF-8");
  std::u32string characters;
  for (;; text.remove_prefix(1)) {
    text.remove_prefix(converter.append(text, characters));
    if (text.empty()) return characters;
    characters += static_cast<unsigned char>(text.front());
  }
}

std::string utf8_of(std::u32string_view characters) {
  std::string text;
  decode({reinterpret_cast<const char*>(characters.data()), sizeof(char32_t) * characters.size()},
         {native_ucs4}, text);
  return text;
}

}  // namespace clabi::detail
