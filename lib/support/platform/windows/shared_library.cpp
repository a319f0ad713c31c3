#include "support/platform/shared_library.hpp"

#include "support/platform/windows/win32.hpp"

namespace clabi::detail {

SharedLibrary::SharedLibrary(const std::filesystem::path& path)
    : is_shared_(GetModuleHandleW(path.c_str()) != nullptr) {
  handle_ = LoadLibraryW(path.c_str());
  if (handle_ == nullptr) failure_ = last_windows_error().message();
}

void* SharedLibrary::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace clabi::detail
