#include "support/platform/program/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <optional>
#include <thread>

#include "clabi/error.hpp"
#include "support/text.hpp"

#ifdef __linux__
#include <sys/prctl.h>
#else
extern char** environ;
#endif

namespace clabi::tools {
namespace {

/// Drivers print on standard output, so the answer has a channel of its own.
constexpr int answer_channel = 3;
constexpr int rejection_status = 42;

[[noreturn]] void fail(const std::string& action, int error) {
  throw SystemError(fmt::format("cannot {}: {}", action, std::strerror(error)));
}

std::string read_all(int descriptor) {
  std::string text;
  std::array<char, 65536> block{};
  lseek(descriptor, 0, SEEK_SET);
  for (ssize_t count = 0; (count = read(descriptor, block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(count));
  }
  return text;
}

void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0) fail("write to another process", errno);
    text.remove_prefix(static_cast<std::size_t>(count));
  }
}

/// An anonymous file. Unlike a pipe it never fills, so neither process waits for the other.
class MemoryFile {
 public:
  MemoryFile() {
#ifdef __linux__
    const int first = memfd_create("clabi", MFD_CLOEXEC);
#else
    std::string name = std::filesystem::temp_directory_path() / "clabi-XXXXXX";
    const int first = mkstemp(name.data());
    if (first >= 0) unlink(name.c_str());
#endif
    if (first < 0) fail("make a file in memory", errno);
    // The descriptor must lie above the numbers that the child's own channels get.
    descriptor_ = fcntl(first, F_DUPFD_CLOEXEC, answer_channel + 1);
    const int error = errno;
    close(first);
    if (descriptor_ < 0) fail("make a file in memory", error);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_ = -1;
};

/// Returns the child's status, or nothing if it ran out of time and was killed.
std::optional<int> wait_for(pid_t child, double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(child, &status, WNOHANG)) != child;) {
    if (ended < 0) fail("wait for a child process", errno);
    if (std::chrono::duration<double>(Clock::now() - start).count() > seconds) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return status;
}

std::string last_line(const std::string& output) {
  constexpr std::size_t most = 200;
  std::vector<std::string_view> lines = detail::split(detail::trimmed(output), "\n");
  std::erase_if(lines, [](auto line) { return line.empty() || line.starts_with("note: "); });
  return lines.empty() ? "" : ": " + detail::printable(lines.back().substr(0, most));
}

}  // namespace

ChildResult ask_child(const std::filesystem::path& program, const std::string& argument,
                      const std::string& request, double seconds) {
  const MemoryFile input;
  const MemoryFile output;
  const MemoryFile answer;
  write_all(input.descriptor(), request);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, answer.descriptor(), answer_channel);
  std::string name = program.string();
  std::string word = argument;
  const std::array<char*, 3> words{name.data(), word.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, name.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("start " + name, error);

  using End = ChildResult::End;
  const std::optional<int> status = wait_for(child, seconds);
  if (!status) return {End::timed_out, fmt::format("no answer in {} s", seconds)};
  const std::string text = read_all(answer.descriptor());
  if (WIFEXITED(*status) && !text.empty()) {
    if (WEXITSTATUS(*status) == 0) return {End::answered, text};
    if (WEXITSTATUS(*status) == rejection_status) return {End::rejected, text};
  }
  const std::string end =
      WIFSIGNALED(*status) ? fmt::format("the process died ({})", strsignal(WTERMSIG(*status)))
                           : fmt::format("the process ended with status {}", WEXITSTATUS(*status));
  return {End::crashed, end + last_line(read_all(output.descriptor()))};
}

void answer_parent(const std::function<std::string(const std::string&)>& answer) {
  // A hung child must not outlive the tool, nor an expected crash leave a core file.
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (fcntl(answer_channel, F_GETFD) < 0) {
    fmt::print(stderr, "one of clabi's tools starts this program; run that instead\n");
    _exit(2);
  }
  int status = 0;
  try {
    write_all(answer_channel, answer(read_all(STDIN_FILENO)));
  } catch (const InputError& error) {
    write_all(answer_channel, error.what());
    status = rejection_status;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    status = 1;
  }
  // Some drivers crash or hang in their exit handlers.
  _exit(status);
}

}  // namespace clabi::tools
