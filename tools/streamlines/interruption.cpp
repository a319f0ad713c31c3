#include "streamlines/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "io/bytes/output_file.hpp"
#include "streamlines/solver_files.hpp"

namespace clabi::tools {

namespace {

std::atomic<bool> tells_of_interruption = true;

}  // namespace

void say_nothing_when_interrupted() { tells_of_interruption = false; }

void end_cleanly_when_interrupted() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Later threads inherit the mask, so the handlers that drivers install never get these.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int signal = 0;
    if (sigwait(&signals, &signal) != 0) return;
    detail::abandon_output_files();
    abandon_converted_files();
    if (tells_of_interruption) {
      static_cast<void>(std::fprintf(stderr,
                                     "%sclabi-streamlines: cancelled; no partial file is left\n",
                                     isatty(STDERR_FILENO) == 1 ? "\n" : ""));
    }
    // Dying of the signal tells a shell to stop its loop too.
    static_cast<void>(std::signal(signal, SIG_DFL));
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    static_cast<void>(std::raise(signal));
    _exit(128 + signal);
  }).detach();
}

}  // namespace clabi::tools
