#include "io/bytes/text_file.hpp"

#include <algorithm>
#include <utility>

#include "clabi/error.hpp"
#include "support/platform/encoding.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t text_chunk = 65536;
constexpr std::size_t longest_text_line = std::size_t{16} << 20U;

void append_chunk(InputFile& file, std::string& to) {
  const std::size_t before = to.size();
  to.resize(before + std::min<std::uint64_t>(text_chunk, file.remaining()));
  file.read(std::as_writable_bytes(std::span(to).subspan(before)));
}

}  // namespace

TextFile::TextFile(InputFile file) : file_(std::move(file)), size_(file_.remaining()) {
  const Encoding encoding = encoding_of_text(file_.buffered());
  file_.seek(encoding.mark.size());
  if (encoding.is_utf8()) {
    text_offset_ = file_.position();
    return;
  }
  // Converted text has offsets of its own, so all of it is held.
  for (std::string raw; file_.remaining() > 0; raw.clear()) {
    append_chunk(file_, raw);
    const std::size_t taken = decode(raw, encoding, text_);
    // Half a surrogate pair is left for the next chunk.
    file_.seek(file_.position() - (raw.size() - taken));
    if (taken > 0) continue;
    file_.set_binary();
    file_.fail("the UTF-16 text is damaged or cut short");
  }
}

bool TextFile::read_more() {
  if (file_.remaining() == 0) return false;
  text_.erase(0, next_);
  text_offset_ += std::exchange(next_, 0);
  append_chunk(file_, text_);
  return true;
}

std::optional<std::string_view> TextFile::line() {
  std::size_t length = 0;
  for (;;) {
    const char* start = text_.data() + next_;
    const std::size_t held = text_.size() - next_;
    while (length < held && start[length] != '\n' && start[length] != '\r') ++length;
    if (length > longest_text_line) {
      fail_at_line(name(), line_number_ + 1, "the line is longer than the limit of 16 MiB");
    }
    // One character past the line's end tells CRLF from CR.
    if (length + 1 < held || !read_more()) break;
  }
  const std::string_view rest = std::string_view(text_).substr(next_);
  if (rest.empty()) return std::nullopt;
  next_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
  ++line_number_;
  return rest.substr(0, length);
}

void TextFile::seek(Mark mark) {
  if (mark.offset < text_offset_ || mark.offset > text_offset_ + text_.size()) {
    text_.clear();
    text_offset_ = mark.offset;
    file_.seek(mark.offset);
  }
  next_ = mark.offset - text_offset_;
  line_number_ = mark.lines_before;
}

void fail_at_line(std::string_view file, std::uint64_t line, const Message& cause) {
  throw InputError(phrase("{}, line {}: {}", file, line, cause));
}

}  // namespace clabi::detail
