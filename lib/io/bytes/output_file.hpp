#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "support/platform/system_file.hpp"

namespace clabi::detail {

/// A file that takes the place of `path` only when it is complete.
class OutputFile {
 public:
  /// Throws InputError if nothing can be written there.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Discards what was not committed.
  ~OutputFile();

  /// The file that writing to `path` makes or replaces. A link is followed, so that it stays a
  /// link.
  static std::filesystem::path target_of(const std::filesystem::path& path, std::error_code& error);

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Replaces bytes that were written before.
  void patch(std::uint64_t position, std::string_view bytes);
  std::uint64_t size() const { return size_; }

  void commit();

  /// A scratch file in the same folder, for data that must be written later. It is never committed.
  std::unique_ptr<OutputFile> scratch() const;
  void read(std::uint64_t position, std::span<std::byte> bytes);
  /// Gives the disk back bytes that are not needed again, if its file system can take them.
  void release(std::uint64_t position, std::uint64_t count);

 private:
  void check(std::error_code error) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  /// Whether the file is at `temporary_`. Otherwise it has no name, and vanishes with the process.
  bool is_linked_ = false;
  SystemFile file_;
  std::uint64_t size_ = 0;
  std::uint64_t size_limit_;
};

/// For a process that is about to end: removes the temporary file of each OutputFile, and holds up
/// for good any thread that goes on to open or commit one. It is not for a signal handler.
void abandon_output_files();

}  // namespace clabi::detail
