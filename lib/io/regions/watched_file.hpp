#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace clabi::detail {

/// A file that is read long after its header was, by any number of threads. It is not mapped,
/// since a mapped file that shrinks ends the process.
class WatchedFile {
 public:
  explicit WatchedFile(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return static_cast<std::uint64_t>(stamp_[0]); }

  /// For one of more files than a process may have open.
  void close() { descriptor_ = nullptr; }
  /// A copy that is open.
  WatchedFile opened() const;

  /// These need it open, and throw SystemError if it is no longer what it was.
  void read(std::uint64_t start, std::span<std::byte> to) const;
  void require_unchanged() const;

 private:
  /// The size, the inode and the time of the last change.
  using Stamp = std::array<std::int64_t, 4>;

  void open();
  Stamp present_stamp() const;
  [[noreturn]] void fail_by_errno() const;
  [[noreturn]] void fail_as_changed() const;

  std::string name_;
  std::shared_ptr<const int> descriptor_;
  Stamp stamp_{};
};

}  // namespace clabi::detail
