#include "io/bytes/file_head.hpp"

#include <algorithm>

#include "io/bytes/byte_stream.hpp"
#include "support/text.hpp"

namespace clabi::detail {

FileHead::FileHead(const std::filesystem::path& file) : path(file) {
  InputFile input(file);
  bytes = take_text(input, std::min<std::uint64_t>(input.remaining(), 4096));
  encoding = encoding_of_text(bytes);
  const std::string_view marked = std::string_view(bytes).substr(encoding.mark.size());
  if (encoding.is_utf8()) {
    text = marked;
  } else {
    decode(marked, encoding, text);
  }
  text.erase(text.begin(), std::ranges::find_if_not(text, is_space));
}

InputFile FileHead::open_text() const {
  InputFile file(path);
  if (!encoding.is_utf8()) {
    file.fail("the text is UTF-16, which its format cannot be; save it as UTF-8");
  }
  file.seek(encoding.mark.size());
  return file;
}

}  // namespace clabi::detail
