#include "io/bytes/zip.hpp"

#include <fmt/format.h>

#include <algorithm>

#ifdef CLABI_HAS_ZLIB
#include <zlib.h>
#endif

namespace clabi::detail {
namespace {

constexpr std::uint64_t most_members = 4096;
constexpr std::uint64_t in_zip64_field = 0xffffffff;

void pass_bytes(InputFile& file, std::uint64_t count) { file.seek(file.position() + count); }

void expect_record(InputFile& file, std::uint64_t at, std::string_view signature,
                   std::string_view what) {
  file.seek(at);
  if (take_text(file, signature.size()) == signature) return;
  file.seek(at);
  file.fail(fmt::format("the archive is damaged: {} should begin here", what));
}

/// Goes to the directory, and returns how many members it lists.
std::uint64_t find_directory(InputFile& file) {
  constexpr std::uint64_t end_record_size = 22;
  constexpr std::uint64_t locator_size = 20;
  constexpr std::uint64_t longest_comment = 0xffff;
  const std::uint64_t size = file.remaining();
  const std::uint64_t tail_start = size - std::min(size, end_record_size + longest_comment);
  file.seek(tail_start);
  const std::size_t found = take_text(file, file.remaining()).rfind("PK\5\6");
  if (found == std::string::npos) {
    file.fail("the archive has no directory at its end, so it is cut short");
  }
  const std::uint64_t end_record = tail_start + found;
  file.seek(end_record - std::min(end_record, locator_size));
  const bool is_zip64 = take_text(file, 4) == "PK\6\7";
  if (is_zip64) {
    pass_bytes(file, 4);
    expect_record(file, take_little_endian(file, 8), "PK\6\6", "its ZIP64 end record");
    pass_bytes(file, 28);
  } else {
    file.seek(end_record + 10);
  }
  const std::uint64_t count = take_little_endian(file, is_zip64 ? 8 : 2);
  if (count > most_members) {
    file.fail(fmt::format("the archive has {} members, and the limit is {}", count, most_members));
  }
  pass_bytes(file, is_zip64 ? 8 : 4);
  file.seek(take_little_endian(file, is_zip64 ? 8 : 4));
  return count;
}

/// Widens those of `values` that the entry's extra fields hold in 64 bits.
void read_extra_fields(InputFile& file, std::uint64_t size,
                       std::initializer_list<std::uint64_t*> values) {
  constexpr std::uint64_t zip64_tag = 1;
  const std::uint64_t end = file.position() + size;
  while (file.position() + 4 <= end) {
    const std::uint64_t tag = take_little_endian(file, 2);
    const std::uint64_t length = take_little_endian(file, 2);
    const std::uint64_t next = file.position() + length;
    for (std::uint64_t* value : values) {
      if (tag == zip64_tag && *value == in_zip64_field) *value = take_little_endian(file, 8);
    }
    file.seek(next);
  }
  file.seek(end);
}

/// `room` is how much of the archive no member has claimed, so that none can share its data.
ZipMember read_entry(InputFile& file, std::uint64_t& room) {
  constexpr std::uint64_t deflate_method = 8;
  ZipMember member;
  expect_record(file, file.position(), "PK\1\2", "an entry of its directory");
  pass_bytes(file, 4);
  const bool is_encrypted = (take_little_endian(file, 2) & 1U) != 0;
  const std::uint64_t method = take_little_endian(file, 2);
  pass_bytes(file, 4);
  member.checksum = static_cast<std::uint32_t>(take_little_endian(file, 4));
  std::uint64_t packed = take_little_endian(file, 4);
  member.size = take_little_endian(file, 4);
  const std::uint64_t name_size = take_little_endian(file, 2);
  const std::uint64_t extra_size = take_little_endian(file, 2);
  const std::uint64_t comment_size = take_little_endian(file, 2);
  pass_bytes(file, 8);
  member.start = take_little_endian(file, 4);
  member.name = take_text(file, name_size);
  read_extra_fields(file, extra_size, {&member.size, &packed, &member.start});
  pass_bytes(file, comment_size);
  member.is_deflated = method == deflate_method;
  if (is_encrypted || (method != 0 && !member.is_deflated)) {
    file.fail(
        fmt::format("{} is {}; save it with numpy.savez or savez_compressed", quote(member.name),
                    is_encrypted ? "encrypted" : "compressed by another method than deflate"));
  }
  if (packed > room || member.size / (member.is_deflated ? greatest_deflation : 1) > packed) {
    file.fail(fmt::format("the archive is damaged: it cannot hold the {} bytes that {} declares",
                          member.size, quote(member.name)));
  }
  room -= packed;
  return member;
}

class MemberBytes : public ByteStream {
 public:
  MemberBytes(const std::filesystem::path& path, ZipMember member)
      : path_(path), member_(std::move(member)) {
    InputFile file = binary_file_at(path, member_.start);
    bytes_ = member_.is_deflated ? inflated_bytes(std::move(file), Deflated::bare)
                                 : plain_bytes(std::move(file));
  }

  void read(std::span<std::byte> to) override {
    if (to.size() > member_.size - position_) fail("is cut short");
    bytes_->read(to);
    position_ += to.size();
#ifdef CLABI_HAS_ZLIB
    if (to.empty()) return;
    checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(to.data()), to.size());
#else
    checksum_ = member_.checksum;
#endif
  }

  void finish() override {
    skip(member_.size - position_);
    if (checksum_ != member_.checksum) fail("is damaged: its checksum does not match");
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    binary_file_at(path_, member_.start).fail(fmt::format("{} {}", quote(member_.name), cause));
  }

  std::filesystem::path path_;
  ZipMember member_;
  std::unique_ptr<ByteStream> bytes_;
  std::uint64_t position_ = 0;
  unsigned long checksum_ = 0;
};

}  // namespace

std::vector<ZipMember> zip_members(const std::filesystem::path& path) {
  InputFile file = binary_file_at(path, 0);
  std::uint64_t room = file.remaining();
  std::vector<ZipMember> members(find_directory(file));
  for (ZipMember& member : members) member = read_entry(file, room);
  for (ZipMember& member : members) {
    expect_record(file, member.start, "PK\3\4", quote(member.name));
    pass_bytes(file, 22);
    const std::uint64_t name_size = take_little_endian(file, 2);
    pass_bytes(file, name_size + take_little_endian(file, 2));
    member.start = file.position();
  }
  return members;
}

std::unique_ptr<ByteStream> open_member(const std::filesystem::path& path,
                                        const ZipMember& member) {
  return std::make_unique<MemberBytes>(path, member);
}

}  // namespace clabi::detail
