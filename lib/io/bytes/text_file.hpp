#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes/input_file.hpp"

namespace clabi::detail {

/// A file's lines or characters. UTF-16 with a byte-order mark comes out as UTF-8.
class TextFile {
 public:
  static constexpr int end = -1;

  struct Mark {
    std::uint64_t offset = 0;
    std::uint64_t lines_before = 0;
  };

  explicit TextFile(InputFile file);

  const std::string& name() const { return file_.name(); }
  /// The file's size in bytes.
  std::uint64_t size() const { return size_; }

  /// The next line, without its LF, CRLF or CR. Valid until the next call.
  std::optional<std::string_view> line();
  /// How many lines have been read to their end.
  std::uint64_t line_number() const { return line_number_; }

  int peek() {
    return next_ < text_.size() || read_more() ? static_cast<unsigned char>(text_[next_]) : end;
  }
  /// Passes the character that `peek` gave.
  void advance() {
    const char c = text_[next_++];
    if (c == '\n' || (c == '\r' && peek() != '\n')) ++line_number_;
  }

  Mark mark() const { return {text_offset_ + next_, line_number_}; }
  void seek(Mark mark);

 private:
  bool read_more();

  InputFile file_;
  std::uint64_t size_;
  /// The part of the text that is held, and where it starts.
  std::string text_;
  std::uint64_t text_offset_ = 0;
  std::size_t next_ = 0;
  std::uint64_t line_number_ = 0;
};

/// Throws InputError.
[[noreturn]] void fail_at_line(std::string_view file, std::uint64_t line, const Message& cause);
[[noreturn]] inline void fail_at_line(std::string_view file, std::uint64_t line,
                                      std::string_view cause) {
  fail_at_line(file, line, failure("bad_text", "{}", cause));
}

}  // namespace clabi::detail
