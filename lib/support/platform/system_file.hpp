#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <system_error>

namespace clabi::detail {

/// An open file, with the operations that standard streams lack. Child processes do not inherit it.
/// Every failure is reported as the operating system's error code.
class SystemFile {
 public:
  /// Two stamps of a file differ if it was written or replaced between them.
  struct Stamp {
    std::uint64_t size = 0;
    /// The file's number on its disk, and the time of its last change.
    std::array<std::int64_t, 3> version{};

    bool operator==(const Stamp&) const = default;
  };

  std::error_code open_to_read(const std::filesystem::path& path);
  /// Makes a file to write and read. Fails if `path` exists.
  std::error_code create(const std::filesystem::path& path);
  /// Makes a file with no name, which vanishes however the process ends. Not every file system can.
  std::error_code create_unnamed(const std::filesystem::path& folder);
  /// Gives such a file a name in its folder.
  std::error_code give_name(const std::filesystem::path& path) const;
  /// Writes out what is buffered, and closes the file. The destructor would hide a failure.
  std::error_code close();

  /// Appends through a buffer. Call flush() before write_at() or read_at().
  std::error_code append(std::span<const std::byte> bytes);
  std::error_code flush();
  std::error_code write_at(std::uint64_t position, std::span<const std::byte> bytes);
  /// Returns how many bytes were read, which falls short only at the file's end or after an error.
  /// Several threads may read at once.
  std::size_t read_at(std::uint64_t position, std::span<std::byte> to,
                      std::error_code& error) const;

  Stamp stamp(std::error_code& error) const;

  /// These two do nothing on a file system that lacks the feature.
  void set_permissions(std::filesystem::perms permissions);
  /// Gives the disk back the space of bytes that will not be read again.
  void punch_hole(std::uint64_t position, std::uint64_t count);

 private:
  struct Closer {
    void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
  };

  std::error_code open(const std::filesystem::path& path, int flags, const char* mode);
  int descriptor() const;
  /// These two give errno as an error code.
  static std::error_code last_error();
  static std::error_code error_unless(bool succeeded);

  std::unique_ptr<std::FILE, Closer> stream_;
};

/// Whether the disk, or the user's quota on it, is full.
bool is_out_of_space(std::error_code error);

}  // namespace clabi::detail
