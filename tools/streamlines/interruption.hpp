#pragma once

namespace clabi::tools {

/// From now on Ctrl-C or SIGTERM ends the process at once, even inside a driver's compiler, and
/// leaves no unfinished file. Call it before any other thread starts.
void end_cleanly_when_interrupted();

void say_nothing_when_interrupted();

}  // namespace clabi::tools
