#include "io/bytes/output_file.hpp"

#include <fmt/format.h>

#include <mutex>
#include <random>
#include <set>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "support/platform/process.hpp"

namespace clabi::detail {
namespace {

namespace fs = std::filesystem;

/// The temporary files that have a name. A file gets or loses its name only under the lock.
struct Temporaries {
  std::mutex mutex;
  std::set<fs::path> paths;
};

Temporaries& temporaries() {
  // Never destroyed, since a signal may come while the process exits.
  static auto* const all = new Temporaries;
  return *all;
}

const char* advice_after(std::error_code error) {
  if (error == std::errc::file_too_large)
    return "; raise `ulimit -f`, use another file system or keep fewer points";
  if (!is_out_of_space(error)) return "";
  return "; free some space, write to another disk or keep fewer points";
}

}  // namespace

OutputFile::OutputFile(const fs::path& path)
    : name_(path.string()), size_limit_(file_size_limit()) {
  const auto refuse_if = [&](std::error_code cause, const char* advice) {
    if (cause)
      throw InputError(phrase("{}{}", system_failure("cannot write " + name_, cause), advice));
  };

  std::error_code error;
  target_ = target_of(path, error);
  refuse_if(error, "");
  const fs::file_status old = fs::status(target_, error);
  const bool replaces = fs::exists(old);
  if (replaces && !fs::is_regular_file(old)) {
    throw InputError(
        failure("not_a_file", "cannot write {}: it is a folder, pipe or device", name_));
  }
  if (replaces) refuse_if(write_refusal(target_), "; choose another name");
  temporary_ = target_.parent_path() / fmt::format(".clabi-{:08x}.part", std::random_device{}());
  error = file_.create_unnamed(target_.parent_path());
  if (error) {
    const std::lock_guard lock(temporaries().mutex);
    error = file_.create(temporary_);
    is_linked_ = !error;
    if (is_linked_) temporaries().paths.insert(temporary_);
  }
  if (is_out_of_space(error)) check(error);
  refuse_if(error, "; choose a folder that exists and is writable");
  if (replaces) file_.set_permissions(old.permissions() & fs::perms::all);
}

fs::path OutputFile::target_of(const fs::path& path, std::error_code& error) {
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

OutputFile::~OutputFile() {
  file_ = {};
  if (!is_linked_) return;
  const std::lock_guard lock(temporaries().mutex);
  std::error_code ignored;
  fs::remove(temporary_, ignored);
  temporaries().paths.erase(temporary_);
}

void OutputFile::check(std::error_code error) const {
  if (!error) return;
  throw SystemError(phrase("{}{}. Any old file of that name is as it was",
                           system_failure(fmt::format("writing {} failed", name_), error),
                           advice_after(error)));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (size_ + bytes.size() > size_limit_) check(std::make_error_code(std::errc::file_too_large));
  check(file_.append(bytes));
  size_ += bytes.size();
}

void OutputFile::patch(std::uint64_t position, std::string_view bytes) {
  check(file_.flush());
  check(file_.write_at(position, std::as_bytes(std::span(bytes))));
}

std::unique_ptr<OutputFile> OutputFile::scratch() const {
  auto file = std::make_unique<OutputFile>(target_);
  file->name_ = name_;
  return file;
}

void OutputFile::read(std::uint64_t position, std::span<std::byte> bytes) {
  check(file_.flush());
  std::error_code error;
  if (file_.read_at(position, bytes, error) < bytes.size())
    check(error ? error : std::make_error_code(std::errc::io_error));
}

void OutputFile::release(std::uint64_t position, std::uint64_t count) {
  file_.punch_hole(position, count);
}

void OutputFile::commit() {
  check(file_.flush());
  if (!is_linked_) {
    const std::lock_guard lock(temporaries().mutex);
    check(file_.give_name(temporary_));
    is_linked_ = true;
    temporaries().paths.insert(temporary_);
  }
  check(file_.close());
  const std::lock_guard lock(temporaries().mutex);
  std::error_code error;
  fs::rename(temporary_, target_, error);
  check(error);
  is_linked_ = false;
  temporaries().paths.erase(temporary_);
}

void abandon_output_files() {
  temporaries().mutex.lock();
  std::error_code ignored;
  for (const fs::path& path : temporaries().paths) fs::remove(path, ignored);
}

}  // namespace clabi::detail
