#pragma once

#include <filesystem>
#include <string>

namespace clabi::detail {

/// A library that is loaded at run time. It stays loaded until the process ends.
class SharedLibrary {
 public:
  SharedLibrary() = default;
  /// A path with no folder is looked for where the system keeps its libraries.
  explicit SharedLibrary(const std::filesystem::path& path);

  bool is_loaded() const { return handle_ != nullptr; }
  /// Why the library did not load, in the system's words.
  const std::string& failure() const { return failure_; }
  /// Whether the application had loaded the library already.
  bool is_shared() const { return is_shared_; }

  /// The address of a function or variable, or null if the library has none of that name.
  void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
  bool is_shared_ = false;
  std::string failure_;
};

}  // namespace clabi::detail
