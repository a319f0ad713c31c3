#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <random>
#include <string>

#include "clabi/error.hpp"
#include "support/platform/program/child.hpp"
#include "support/platform/program/program.hpp"
#include "support/platform/windows/win32.hpp"

namespace clabi::tools {

void set_up_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

std::optional<std::size_t> terminal_columns() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleMode(console, &mode) ||
      !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) ||
      !GetConsoleScreenBufferInfo(console, &screen))
    return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

void on_interruption(void (*clean_up)()) {
  static void (*const kept)() = clean_up;
  // After FALSE, the system's own handler ends the process.
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        kept();
        return FALSE;
      },
      TRUE);
}

std::filesystem::path this_program() {
  constexpr DWORD longest_path = 32768;
  std::wstring path(longest_path, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return path;
}

// A folder has the access rights of its parent, and the temporary folder is the user's own.
std::filesystem::path make_private_folder(const std::filesystem::path& parent,
                                          std::error_code& error) {
  while (true) {
    std::filesystem::path name = parent / ("clabi-" + std::to_string(std::random_device{}()));
    if (std::filesystem::create_directory(name, error) || error) return name;
  }
}

// The helpers for MPI and for VTK's readers are not built for Windows.

void become(const std::filesystem::path& program, char** /*argv*/) {
  throw SystemError("cannot start " + program.string() + ": clabi has no helpers on Windows");
}

ChildResult ask_child(const std::filesystem::path& program, const std::string& /*argument*/,
                      const std::string& /*request*/, double /*seconds*/) {
  become(program, nullptr);
}

}  // namespace clabi::tools
