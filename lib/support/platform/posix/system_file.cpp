#include "support/platform/system_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace clabi::detail {

int SystemFile::descriptor() const { return fileno(stream_.get()); }

std::error_code SystemFile::open(const std::filesystem::path& path, int flags, const char* mode) {
  const int opened = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (opened < 0) return last_error();
  stream_.reset(fdopen(opened, mode));
  if (stream_) return {};
  const std::error_code error = last_error();
  ::close(opened);
  if ((flags & O_EXCL) != 0) unlink(path.c_str());
  return error;
}

std::error_code SystemFile::open_to_read(const std::filesystem::path& path) {
  return open(path, O_RDONLY, "rb");
}

std::error_code SystemFile::create(const std::filesystem::path& path) {
  return open(path, O_CREAT | O_EXCL | O_RDWR, "wb");
}

std::error_code SystemFile::create_unnamed([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  // Without /proc, the file could never be given a name.
  if (access("/proc/self/fd", X_OK) == 0) return open(folder, O_TMPFILE | O_RDWR, "wb");
#endif
  return std::make_error_code(std::errc::not_supported);
}

std::error_code SystemFile::give_name(const std::filesystem::path& path) const {
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor());
  return error_unless(linkat(AT_FDCWD, link.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) ==
                      0);
}

std::error_code SystemFile::write_at(std::uint64_t position, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor(), &bytes[done], bytes.size() - done,
                                 static_cast<off_t>(position + done));
    if (count < 0 && errno != EINTR) return last_error();
    if (count == 0) return std::make_error_code(std::errc::io_error);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return {};
}

std::size_t SystemFile::read_at(std::uint64_t position, std::span<std::byte> to,
                                std::error_code& error) const {
  std::size_t done = 0;
  while (done < to.size()) {
    const ssize_t count =
        pread(descriptor(), &to[done], to.size() - done, static_cast<off_t>(position + done));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) error = last_error();
    if (count <= 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

SystemFile::Stamp SystemFile::stamp(std::error_code& error) const {
  struct stat status {};
  error = error_unless(fstat(descriptor(), &status) == 0);
#ifdef __APPLE__
  const timespec changed = status.st_mtimespec;
#else
  const timespec changed = status.st_mtim;
#endif
  return {static_cast<std::uint64_t>(status.st_size),
          {static_cast<std::int64_t>(status.st_ino), changed.tv_sec, changed.tv_nsec}};
}

void SystemFile::set_permissions(std::filesystem::perms permissions) {
  fchmod(descriptor(), static_cast<mode_t>(permissions));
}

void SystemFile::punch_hole([[maybe_unused]] std::uint64_t position,
                            [[maybe_unused]] std::uint64_t count) {
#ifdef FALLOC_FL_PUNCH_HOLE
  fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(position),
            static_cast<off_t>(count));
#endif
}

bool is_out_of_space(std::error_code error) {
  return error == std::errc::no_space_on_device ||
         error == std::error_condition(EDQUOT, std::generic_category());
}

}  // namespace clabi::detail
