#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "clabi/compute/device.hpp"
#include "clabi/error.hpp"

namespace clabi::testing {

/// The device that CLABI_DEVICE selects, or the best.
const Device& device();

/// Says so in the words that CTest reports as a skip.
void skip(std::string_view why);

/// A folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  /// The path as an OpenCL compiler takes it. Under Wine, that compiler knows no drive letters.
  std::string for_driver() const;
  std::filesystem::path write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

inline constexpr bool runs_on_windows = std::filesystem::path::preferred_separator == '\\';

/// Whether the device's platform has this in its name.
bool runs_on(std::string_view platform);

std::string read_text(const std::filesystem::path& path);

/// Checks that `work` throws an `Expected` whose message has each of `parts`.
template <class Expected = InputError, class Work>
void check_refusal(const Work& work, std::initializer_list<std::string_view> parts) {
  std::string message = "nothing was thrown";
  try {
    work();
  } catch (const Expected& error) {
    message = error.what();
  }
  for (const std::string_view part : parts) {
    CHECK_MESSAGE(message.find(part) != std::string::npos, "'", std::string(part),
                  "' is not in: ", message);
  }
}

}  // namespace clabi::testing
