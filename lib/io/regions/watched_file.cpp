#include "io/regions/watched_file.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "support/platform/path.hpp"

namespace clabi::detail {

WatchedFile::WatchedFile(const std::filesystem::path& path)
    : name_(std::filesystem::absolute(path).string()) {
  open();
  stamp_ = present_stamp();
}

void WatchedFile::open() {
  const auto file = std::make_shared<SystemFile>();
  check(file->open_to_read(path_of(name_)));
  file_ = file;
}

WatchedFile WatchedFile::opened() const {
  WatchedFile copy = *this;
  if (!file_) copy.open();
  return copy;
}

SystemFile::Stamp WatchedFile::present_stamp() const {
  std::error_code error;
  const SystemFile::Stamp stamp = file_->stamp(error);
  check(error);
  return stamp;
}

void WatchedFile::read(std::uint64_t start, std::span<std::byte> to) const {
  std::error_code error;
  const std::size_t count = file_->read_at(start, to, error);
  check(error);
  if (count < to.size()) fail_as_changed();
}

void WatchedFile::require_unchanged() const {
  if (is_watched_ && present_stamp() != stamp_) fail_as_changed();
}

void WatchedFile::check(std::error_code error) const {
  if (error) throw SystemError(system_failure("cannot read " + name_, error));
}

void WatchedFile::fail_as_changed() const {
  throw SystemError(failure(
      "file_changed",
      "{} changed while its field was in use; read it again once nothing writes to it", name_));
}

}  // namespace clabi::detail
