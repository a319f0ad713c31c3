#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "clabi/error.hpp"
#include "support/platform/program/program.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace clabi::tools {

void set_up_streams() { static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)); }

std::optional<std::size_t> terminal_columns() {
  const char* terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) != 1 || (terminal != nullptr && terminal == std::string_view("dumb")))
    return std::nullopt;
  winsize window{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
}

void on_interruption(void (*clean_up)()) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Later threads inherit the mask, so the handlers that drivers install never get these.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, clean_up] {
    int signal = 0;
    if (sigwait(&signals, &signal) != 0) return;
    clean_up();
    // Dying of the signal tells a shell to stop its loop too.
    static_cast<void>(std::signal(signal, SIG_DFL));
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    static_cast<void>(std::raise(signal));
    _exit(128 + signal);
  }).detach();
}

std::filesystem::path this_program() {
#ifdef __APPLE__
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, 0);
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str());
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

std::filesystem::path make_private_folder(const std::filesystem::path& parent,
                                          std::error_code& error) {
  std::string name = parent / "clabi-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  return name;
}

void become(const std::filesystem::path& program, char** argv) {
  execv(program.c_str(), argv);
  const std::string reason = std::generic_category().message(errno);
  throw SystemError("cannot start " + program.string() + ": " + reason);
}

}  // namespace clabi::tools
