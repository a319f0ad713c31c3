#include "io/regions/watched_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "clabi/error.hpp"

namespace clabi::detail {

WatchedFile::WatchedFile(const std::filesystem::path& path)
    : name_(std::filesystem::absolute(path).string()) {
  open();
  stamp_ = present_stamp();
}

void WatchedFile::open() {
  const int descriptor = ::open(name_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_by_errno();
  descriptor_ = {new int(descriptor), [](const int* held) {
                   ::close(*held);
                   delete held;
                 }};
}

WatchedFile WatchedFile::opened() const {
  WatchedFile copy = *this;
  if (!descriptor_) copy.open();
  return copy;
}

WatchedFile::Stamp WatchedFile::present_stamp() const {
  struct stat status {};
  if (fstat(*descriptor_, &status) != 0) fail_by_errno();
  return {status.st_size, static_cast<std::int64_t>(status.st_ino), status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec};
}

void WatchedFile::read(std::uint64_t start, std::span<std::byte> to) const {
  while (!to.empty()) {
    const ssize_t count = pread(*descriptor_, to.data(), to.size(), static_cast<off_t>(start));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_by_errno();
    if (count == 0) fail_as_changed();
    start += static_cast<std::size_t>(count);
    to = to.subspan(static_cast<std::size_t>(count));
  }
}

void WatchedFile::require_unchanged() const {
  if (present_stamp() != stamp_) fail_as_changed();
}

void WatchedFile::fail_by_errno() const {
  throw SystemError(
      fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
}

void WatchedFile::fail_as_changed() const {
  throw SystemError(fmt::format(
      "{} changed while its field was in use; read it again once nothing writes to it", name_));
}

}  // namespace clabi::detail
