#include "streamlines/interruption.hpp"

#include <atomic>
#include <cstdio>

#include "io/bytes/output_file.hpp"
#include "streamlines/solver_files.hpp"
#include "support/platform/program/program.hpp"

namespace clabi::tools {

namespace {

std::atomic<bool> tells_of_interruption = true;

}  // namespace

void say_nothing_when_interrupted() { tells_of_interruption = false; }

void end_cleanly_when_interrupted() {
  on_interruption([] {
    detail::abandon_output_files();
    abandon_converted_files();
    if (!tells_of_interruption) return;
    static_cast<void>(std::fprintf(stderr,
                                   "%sclabi-streamlines: cancelled; no partial file is left\n",
                                   terminal_columns() ? "\n" : ""));
  });
}

}  // namespace clabi::tools
