#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <utility>

#include "clabi/error.hpp"

namespace clabi::detail {
namespace {

namespace fs = std::filesystem;

/// The temporary files that have a name. One gets or loses it only under the lock.
struct Temporaries {
  std::mutex mutex;
  std::set<fs::path> paths;
};

Temporaries& temporaries() {
  // Never destroyed, since a signal may come while the process exits.
  static auto* const all = new Temporaries;
  return *all;
}

std::string last_error() { return std::generic_category().message(errno); }

int open_unnamed([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0)
    return open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
#endif
  return -1;
}

std::uint64_t file_size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

const char* advice_after(int error) {
  if (error == EFBIG) return "; raise `ulimit -f`, use another file system or keep fewer points";
  if (error != ENOSPC && error != EDQUOT) return "";
  return "; free some space, write to another disk or keep fewer points";
}

}  // namespace

OutputFile::OutputFile(const fs::path& path)
    : name_(path.string()), size_limit_(file_size_limit()) {
  // A link is followed, so that it stays a link.
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) throw InputError(fmt::format("cannot write {}: {}", name_, error.message()));
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    throw InputError(fmt::format("cannot write {}: it is a folder, pipe or device", name_));
  }
  if (replaces && access(target_.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write {}: {}; choose another name", name_, last_error()));
  }
  temporary_ = target_.parent_path() / fmt::format(".clabi-{:08x}.part", std::random_device{}());
  int descriptor = open_unnamed(target_.parent_path());
  if (descriptor < 0) {
    const std::lock_guard lock(temporaries().mutex);
    descriptor = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    is_linked_ = descriptor >= 0;
    if (is_linked_) temporaries().paths.insert(temporary_);
  }
  if (descriptor < 0) {
    check(errno != ENOSPC && errno != EDQUOT);
    throw InputError(fmt::format("cannot write {}: {}; choose a folder that exists and is writable",
                                 name_, last_error()));
  }
  if (replaces) fchmod(descriptor, old.st_mode & 0777U);
  stream_ = fdopen(descriptor, "wb");
  if (stream_ == nullptr) {
    close(descriptor);
    discard();
    throw std::bad_alloc();
  }
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::discard() {
  if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
  if (!is_linked_) return;
  const std::lock_guard lock(temporaries().mutex);
  unlink(temporary_.c_str());
  temporaries().paths.erase(temporary_);
}

void OutputFile::check(bool succeeded) const {
  if (succeeded) return;
  const char* advice = advice_after(errno);
  throw SystemError(fmt::format("writing {} failed: {}{}. Any old file of that name is as it was",
                                name_, last_error(), advice));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  errno = EFBIG;
  check(size_ + bytes.size() <= size_limit_);
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
  size_ += bytes.size();
}

void OutputFile::patch(std::uint64_t position, std::string_view bytes) {
  check(std::fflush(stream_) == 0);
  check(pwrite(fileno(stream_), bytes.data(), bytes.size(), static_cast<off_t>(position)) ==
        std::ssize(bytes));
}

std::unique_ptr<OutputFile> OutputFile::scratch() const {
  auto file = std::make_unique<OutputFile>(target_);
  file->name_ = name_;
  return file;
}

void OutputFile::read(std::uint64_t position, std::span<std::byte> bytes) {
  check(std::fflush(stream_) == 0);
  errno = EIO;
  check(pread(fileno(stream_), bytes.data(), bytes.size(), static_cast<off_t>(position)) ==
        std::ssize(bytes));
}

void OutputFile::release([[maybe_unused]] std::uint64_t position,
                         [[maybe_unused]] std::uint64_t count) {
#ifdef FALLOC_FL_PUNCH_HOLE
  fallocate(fileno(stream_), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
            static_cast<off_t>(position), static_cast<off_t>(count));
#endif
}

void OutputFile::commit() {
  check(std::fflush(stream_) == 0);
  if (!is_linked_) {
    const std::lock_guard lock(temporaries().mutex);
    const std::string unnamed = fmt::format("/proc/self/fd/{}", fileno(stream_));
    check(linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    is_linked_ = true;
    temporaries().paths.insert(temporary_);
  }
  check(std::fclose(std::exchange(stream_, nullptr)) == 0);
  const std::lock_guard lock(temporaries().mutex);
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  is_linked_ = false;
  temporaries().paths.erase(temporary_);
}

void abandon_output_files() {
  temporaries().mutex.lock();
  for (const fs::path& path : temporaries().paths) unlink(path.c_str());
}

}  // namespace clabi::detail
