#include "support/platform/system_file.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>

#include "support/platform/windows/win32.hpp"

namespace clabi::detail {
namespace {

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

OVERLAPPED at(std::uint64_t position) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(position);
  place.OffsetHigh = static_cast<DWORD>(position >> 32U);
  return place;
}

/// One call moves less than 4 GB.
DWORD piece_of(std::size_t size) {
  return static_cast<DWORD>(std::min(size, std::size_t{1} << 30U));
}

std::int64_t joined(DWORD high, DWORD low) {
  return static_cast<std::int64_t>(std::uint64_t{high} << 32U | low);
}

}  // namespace

int SystemFile::descriptor() const { return _fileno(stream_.get()); }

std::error_code SystemFile::open(const std::filesystem::path& path, int flags, const char* mode) {
  const bool creates = (flags & _O_CREAT) != 0;
  // With this sharing, others can write, rename and remove an open file, as they can under POSIX.
  HANDLE handle = CreateFileW(path.c_str(), GENERIC_READ | (creates ? GENERIC_WRITE : 0),
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creates ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return last_windows_error();
  const int opened = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_NOINHERIT);
  stream_.reset(opened < 0 ? nullptr : _fdopen(opened, mode));
  if (stream_) return {};
  opened < 0 ? CloseHandle(handle) : _close(opened);
  if (creates) DeleteFileW(path.c_str());
  return std::make_error_code(std::errc::too_many_files_open);
}

std::error_code SystemFile::open_to_read(const std::filesystem::path& path) {
  return open(path, _O_RDONLY, "rb");
}

std::error_code SystemFile::create(const std::filesystem::path& path) {
  return open(path, _O_CREAT, "wb");
}

std::error_code SystemFile::create_unnamed(const std::filesystem::path& /*folder*/) {
  return std::make_error_code(std::errc::not_supported);
}

std::error_code SystemFile::give_name(const std::filesystem::path& /*path*/) const {
  return std::make_error_code(std::errc::not_supported);
}

std::error_code SystemFile::write_at(std::uint64_t position, std::span<const std::byte> bytes) {
  HANDLE handle = handle_of(descriptor());
  for (std::size_t done = 0; done < bytes.size();) {
    OVERLAPPED place = at(position + done);
    DWORD count = 0;
    if (!WriteFile(handle, &bytes[done], piece_of(bytes.size() - done), &count, &place))
      return last_windows_error();
    done += count;
  }
  // Unlike pwrite, that has moved the place at which append() goes on.
  return SetFilePointerEx(handle, {}, nullptr, FILE_END) ? std::error_code() : last_windows_error();
}

std::size_t SystemFile::read_at(std::uint64_t position, std::span<std::byte> to,
                                std::error_code& error) const {
  HANDLE handle = handle_of(descriptor());
  std::size_t done = 0;
  while (done < to.size()) {
    OVERLAPPED place = at(position + done);
    DWORD count = 0;
    const bool has_read = ReadFile(handle, &to[done], piece_of(to.size() - done), &count, &place);
    if (!has_read && GetLastError() != ERROR_HANDLE_EOF) error = last_windows_error();
    if (count == 0) break;
    done += count;
  }
  if (!SetFilePointerEx(handle, {}, nullptr, FILE_END)) error = last_windows_error();
  return done;
}

SystemFile::Stamp SystemFile::stamp(std::error_code& error) const {
  BY_HANDLE_FILE_INFORMATION file{};
  error = GetFileInformationByHandle(handle_of(descriptor()), &file) ? std::error_code()
                                                                     : last_windows_error();
  return {static_cast<std::uint64_t>(joined(file.nFileSizeHigh, file.nFileSizeLow)),
          {joined(file.nFileIndexHigh, file.nFileIndexLow), file.ftLastWriteTime.dwHighDateTime,
           file.ftLastWriteTime.dwLowDateTime}};
}

// A new file has the access rights of its folder, and is not sparse.
void SystemFile::set_permissions(std::filesystem::perms /*permissions*/) {}
void SystemFile::punch_hole(std::uint64_t /*position*/, std::uint64_t /*count*/) {}

bool is_out_of_space(std::error_code error) {
  return error == std::errc::no_space_on_device ||
         error == std::error_code(ERROR_DISK_FULL, std::system_category());
}

}  // namespace clabi::detail
