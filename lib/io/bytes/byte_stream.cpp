#include "io/bytes/byte_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "io/bytes/libraries.hpp"

#ifdef CLABI_HAS_ZLIB
#include <zlib.h>
#endif

namespace clabi::detail {
namespace {

class PlainBytes : public ByteStream {
 public:
  explicit PlainBytes(InputFile file) : file_(std::move(file)) {}

  void read(std::span<std::byte> to) override { file_.read(to); }
  void skip(std::uint64_t count) override { file_.seek(file_.position() + count); }

 private:
  InputFile file_;
};

#ifdef CLABI_HAS_ZLIB
class InflatedBytes : public ByteStream {
 public:
  InflatedBytes(InputFile file, Deflated form) : file_(std::move(file)), form_(form) {
    // Negative for no header, and plus 32 for either gzip's or zlib's.
    if (inflateInit2(&zlib_, form == Deflated::bare ? -MAX_WBITS : MAX_WBITS + 32) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  InflatedBytes(const InflatedBytes&) = delete;
  InflatedBytes& operator=(const InflatedBytes&) = delete;
  ~InflatedBytes() override { inflateEnd(&zlib_); }

  void read(std::span<std::byte> to) override {
    while (!to.empty()) {
      if (ready_.empty()) inflate_more();
      const std::size_t count = std::min(to.size(), ready_.size());
      std::memcpy(to.data(), ready_.data(), count);
      ready_ = ready_.subspan(count);
      to = to.subspan(count);
    }
  }

  void finish() override {
    while (!has_ended_) inflate_more();
  }

 private:
  void inflate_more() {
    const bool has_input = zlib_.avail_in > 0 || file_.remaining() > 0;
    if (has_ended_ && (form_ == Deflated::bare || !has_input)) {
      fail("the compressed data holds less than the header declares");
    }
    // One gzip stream may follow another.
    if (has_ended_) inflateReset(&zlib_);
    if (zlib_.avail_in == 0) {
      zlib_.avail_in =
          static_cast<uInt>(std::min<std::uint64_t>(packed_.size(), file_.remaining()));
      zlib_.next_in = reinterpret_cast<Bytef*>(packed_.data());
      file_.read(std::span(packed_).first(zlib_.avail_in));
    }
    zlib_.next_out = reinterpret_cast<Bytef*>(unpacked_.data());
    zlib_.avail_out = static_cast<uInt>(unpacked_.size());
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) fail("the compressed data is cut short");
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(fmt::format("the compressed data is damaged ({})",
                       zlib_.msg != nullptr ? zlib_.msg : zError(status)));
    }
    has_ended_ = status == Z_STREAM_END;
    ready_ = std::span(unpacked_).first(unpacked_.size() - zlib_.avail_out);
  }

  [[noreturn]] void fail(std::string_view cause) {
    file_.seek(file_.position() - zlib_.avail_in);
    file_.fail(cause);
  }

  InputFile file_;
  Deflated form_;
  z_stream zlib_{};
  std::vector<std::byte> packed_ = std::vector<std::byte>(16384);
  std::vector<std::byte> unpacked_ = std::vector<std::byte>(65536);
  std::span<const std::byte> ready_;
  bool has_ended_ = false;
};
#endif

}  // namespace

void ByteStream::skip(std::uint64_t count) {
  std::array<std::byte, 4096> passed;
  while (count > 0) {
    const std::size_t size = std::min<std::uint64_t>(count, passed.size());
    read(std::span(passed).first(size));
    count -= size;
  }
}

InputFile binary_file_at(const std::filesystem::path& path, std::uint64_t start) {
  InputFile file(path);
  file.set_binary();
  file.seek(start);
  return file;
}

std::unique_ptr<ByteStream> plain_bytes(InputFile file) {
  return std::make_unique<PlainBytes>(std::move(file));
}

std::unique_ptr<ByteStream> inflated_bytes(InputFile file, [[maybe_unused]] Deflated form) {
#ifdef CLABI_HAS_ZLIB
  return std::make_unique<InflatedBytes>(std::move(file), form);
#else
  file.fail(optional_zlib.missing_for("compressed data"));
#endif
}

}  // namespace clabi::detail
