#pragma once

// What the plain program and the one for MPI ranks have in common.

#include <functional>

#include "streamlines/console.hpp"
#include "streamlines/flags/arguments.hpp"

namespace clabi::tools {

/// Comes before any thread or driver is started.
void set_up_process();

/// Runs `body`, and turns what it throws into a message and an exit status.
int run_command(const std::function<void()>& body);

/// Sends the notes and warnings of reading and tracing to `console`.
void report_to(Console& console, Arguments& a);

/// Does what `a` asks in this process alone.
void run_alone(const Arguments& a, Console& console);

}  // namespace clabi::tools
