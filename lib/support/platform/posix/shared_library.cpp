#include "support/platform/shared_library.hpp"

#include <dlfcn.h>

namespace clabi::detail {

SharedLibrary::SharedLibrary(const std::filesystem::path& path)
    : handle_(dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)), is_shared_(handle_ != nullptr) {
  if (!is_shared_) handle_ = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr) failure_ = dlerror();
}

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

}  // namespace clabi::detail
