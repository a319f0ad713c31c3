#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "support/platform/system_file.hpp"

namespace clabi::detail {

/// A file that is read long after its header was, by any number of threads. It is not mapped,
/// since a mapped file that shrinks ends the process.
class WatchedFile {
 public:
  explicit WatchedFile(const std::filesystem::path& path);
  /// Takes a temporary file of this process's own. That may grow, and is not watched.
  WatchedFile(std::string name, std::shared_ptr<const SystemFile> file)
      : name_(std::move(name)), file_(std::move(file)), stamp_{UINT64_MAX}, is_watched_(false) {}

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return stamp_.size; }

  /// Closes the file, since a field may have more files than a process can hold open.
  void close() { file_ = nullptr; }
  /// A copy that is open.
  WatchedFile opened() const;

  /// These need the file open, and throw SystemError if it has changed.
  void read(std::uint64_t start, std::span<std::byte> to) const;
  void require_unchanged() const;

 private:
  void open();
  SystemFile::Stamp present_stamp() const;
  void check(std::error_code error) const;
  [[noreturn]] void fail_as_changed() const;

  std::string name_;
  std::shared_ptr<const SystemFile> file_;
  SystemFile::Stamp stamp_;
  bool is_watched_ = true;
};

}  // namespace clabi::detail
