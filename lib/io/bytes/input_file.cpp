#include "io/bytes/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "clabi/error.hpp"
#include "io/bytes/plain_names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t buffer_size = 65536;
constexpr std::size_t longest_word = 4096;
constexpr std::size_t longest_line = std::size_t{1} << 20U;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path.string()), buffer_(buffer_size) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!error && !std::filesystem::is_regular_file(status)) {
    throw InputError(failure("not_a_file", "{} is a folder, pipe or device; name a file", name_));
  }
  if (!error) size_ = std::filesystem::file_size(path, error);
  if (!error) stream_ = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!error && !*stream_) error = std::error_code(errno, std::generic_category());
  if (error) throw InputError(system_failure("cannot read " + name_, error));
  if (size_ == 0) throw InputError(failure("empty_file", "{} is empty", name_));
}

InputFile::InputFile(std::string name, const std::string& bytes)
    : name_(std::move(name)),
      stream_(std::make_unique<std::istringstream>(bytes)),
      size_(bytes.size()),
      buffer_(buffer_size) {
  if (size_ == 0) throw InputError(failure("empty_file", "{} is empty", name_));
}

bool InputFile::refill() {
  buffer_start_ = position();
  next_ = 0;
  filled_ = std::min<std::uint64_t>(buffer_.size(), size_ - buffer_start_);
  stream_->seekg(static_cast<std::streamoff>(buffer_start_));
  if (!stream_->read(buffer_.data(), static_cast<std::streamsize>(filled_))) {
    throw SystemError(failure("file_changed",
                              "cannot read {} at byte {}; it changed, or its disk failed", name_,
                              buffer_start_));
  }
  return filled_ > 0;
}

void InputFile::seek(std::uint64_t position) {
  if (position > size_) {
    fail_in_full(failure("file_cut_short",
                         "data should start at byte {}, but the file has only {}; it is cut short",
                         position, size_));
  }
  if (position < buffer_start_ || position > buffer_start_ + filled_) {
    buffer_start_ = position;
    filled_ = 0;
  }
  next_ = position - buffer_start_;
}

void InputFile::read(std::span<std::byte> to) {
  require(to.size(), 1, "bytes");
  while (!to.empty() && peek() != end) {
    const std::size_t count = std::min(to.size(), filled_ - next_);
    std::memcpy(to.data(), &buffer_[next_], count);
    next_ += count;
    to = to.subspan(count);
  }
}

void InputFile::require(std::uint64_t count, std::uint64_t size, std::string_view what) {
  if (count <= remaining() / size) return;
  fail_in_full(
      failure("file_cut_short",
              "{} {} should follow, but only {} bytes do; the file is cut short or its header "
              "is wrong",
              count, withholds_text_ ? "numbers or bytes" : what, remaining()));
}

void InputFile::skip_space() {
  while (peek() != end && is_space(buffer_[next_])) ++next_;
}

std::string_view InputFile::word(char stop) {
  skip_space();
  const std::string_view ahead = buffered().substr(0, longest_word);
  std::size_t size = 0;
  while (size < ahead.size() && !is_space(ahead[size]) && ahead[size] != stop) ++size;
  next_ += size;
  if (size < ahead.size()) return ahead.substr(0, size);
  word_ = ahead;
  while (peek() != end && !is_space(buffer_[next_]) && buffer_[next_] != stop) {
    if (word_.size() == longest_word) fail("expected text, but found " + quote(word_));
    word_ += buffer_[next_++];
  }
  return word_;
}

std::string InputFile::line() {
  std::string text;
  int c = get();
  for (; c != end && c != '\n' && c != '\r'; c = get()) {
    if (text.size() == longest_line) fail("expected a line of text, but found " + quote(text));
    text += static_cast<char>(c);
  }
  if (c == '\r' && peek() == '\n') ++next_;
  return text;
}

void InputFile::fail(const Message& cause) {
  if (!withholds_text_ || cause.code == "library_missing") fail_in_full(cause);
  fail_in_full(plain(
      "it does not hold what the file that names it declares. It lies outside that file's folder, "
      "so its text is not quoted; move it there to see the cause"));
}

void InputFile::fail_in_full(Message cause) {
  if (cause.code.empty()) cause.code = "malformed_file";
  const std::uint64_t place = position();
  if (binary_) throw InputError(phrase("{}, byte {}: {}", name_, place, cause));
  // The line of the last byte that was read.
  std::size_t line = 1;
  for (seek(0); position() + 1 < place;) {
    const int c = get();
    if (c == '\n' || (c == '\r' && peek() != '\n')) ++line;
  }
  throw InputError(phrase("{}, line {}: {}", name_, line, cause));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  if (text.empty()) return "''";
  return fmt::format("'{}{}'", plain_name(printable(text.substr(0, 2 * longest)), longest),
                     text.size() > longest ? "..." : "");
}

}  // namespace clabi::detail
