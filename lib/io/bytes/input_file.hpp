#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {

/// A file read as text, as bytes or as a mix of both. Its errors name the file and the place.
class InputFile {
 public:
  static constexpr int end = -1;

  explicit InputFile(const std::filesystem::path& path);
  /// Reads bytes that are held in memory, such as those of a pipe.
  InputFile(std::string name, const std::string& bytes);

  const std::string& name() const { return name_; }
  std::uint64_t position() const { return buffer_start_ + next_; }
  std::uint64_t remaining() const { return size_ - position(); }
  void seek(std::uint64_t position);

  int peek() {
    return next_ < filled_ || refill() ? static_cast<unsigned char>(buffer_[next_]) : end;
  }
  int get() {
    const int c = peek();
    if (c != end) ++next_;
    return c;
  }
  /// Some of the bytes that come next, or none at the end. Valid until the next call.
  std::string_view buffered() {
    return peek() == end ? std::string_view() : std::string_view(&buffer_[next_], filled_ - next_);
  }
  void read(std::span<std::byte> to);
  /// Fails unless `count` items of `size` bytes remain. `what` names them.
  void require(std::uint64_t count, std::uint64_t size, std::string_view what);

  void skip_space();
  /// The text up to the next white space or `stop`. Empty at the end. Valid until the next call.
  std::string_view word(char stop = ' ');
  /// The next line, without its LF, CRLF or CR.
  std::string line();

  /// Throws InputError. The place is a line until the file has shown itself to be binary.
  [[noreturn]] void fail(std::string_view cause) { fail(plain(cause)); }
  [[noreturn]] void fail(const Message& cause);
  void set_binary() { binary_ = true; }
  /// From now on, errors give the place but quote nothing of the file.
  void withhold_text() { withholds_text_ = true; }
  bool withholds_text() const { return withholds_text_; }
  /// Gives the present place to an InputError from `work`, which must not know the file.
  template <class Work>
  auto locate(const Work& work) {
    try {
      return work();
    } catch (const InputError& error) {
      fail(error.message());
    }
  }

 private:
  bool refill();
  [[noreturn]] void fail_in_full(Message cause);

  std::string name_;
  std::unique_ptr<std::istream> stream_;
  std::uint64_t size_ = 0;
  std::vector<char> buffer_;
  std::uint64_t buffer_start_ = 0;
  std::size_t next_ = 0;
  std::size_t filled_ = 0;
  std::string word_;
  bool binary_ = false;
  bool withholds_text_ = false;
};

/// Text from a file, made short and safe for a terminal, in quotes.
std::string quote(std::string_view text);

}  // namespace clabi::detail
