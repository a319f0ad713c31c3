// The part of SystemFile that is the same on every system.

#include "support/platform/system_file.hpp"

#include <cerrno>

namespace clabi::detail {

std::error_code SystemFile::last_error() { return {errno, std::generic_category()}; }

std::error_code SystemFile::error_unless(bool succeeded) {
  return succeeded ? std::error_code() : last_error();
}

std::error_code SystemFile::close() { return error_unless(std::fclose(stream_.release()) == 0); }

std::error_code SystemFile::append(std::span<const std::byte> bytes) {
  return error_unless(bytes.empty() ||
                      std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
}

std::error_code SystemFile::flush() { return error_unless(std::fflush(stream_.get()) == 0); }

}  // namespace clabi::detail
