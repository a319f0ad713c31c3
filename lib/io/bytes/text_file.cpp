#include "io/bytes/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <utility>

#include "clabi/error.hpp"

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

TextFile::TextFile(const std::filesystem::path& path) : file_(path), size_(file_.remaining()) {
  const int first = file_.get();
  const int second = file_.get();
  if (first == 0xff && second == 0xfe) {
    convert_all("UTF-16LE");
  } else if (first == 0xfe && second == 0xff) {
    convert_all("UTF-16BE");
  } else {
    file_.skip_byte_order_mark();
    text_offset_ = file_.position();
  }
}

/// Converted text has offsets of its own, so all of it is held.
void TextFile::convert_all(const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw SystemError(fmt::format("this system cannot decode UTF-16; save {} as UTF-8", name()));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string converted(2 * text_chunk, '\0');
  while (file_.remaining() > 0) {
    std::string raw;
    append_chunk(file_, raw);
    char* from = raw.data();
    char* to = converted.data();
    std::size_t unread = raw.size();
    std::size_t room = converted.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    // Half a surrogate pair is left for the next chunk.
    file_.seek(file_.position() - unread);
    if (unread == raw.size()) {
      file_.set_binary();
      file_.fail("the UTF-16 text is damaged or cut short");
    }
    text_.append(converted.data(), to);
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

void fail_at_line(std::string_view file, std::uint64_t line, std::string_view cause) {
  throw InputError(fmt::format("{}, line {}: {}", file, line, cause));
}

}  // namespace clabi::detail
