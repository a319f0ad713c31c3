#pragma once

// The user's files, as the reader and the drivers see them.

#include <string>
#include <vector>

#include "layout-check/arguments.hpp"
#include "layout-check/messages.hpp"

namespace clabi::tools {

Reading read_kernels(const Arguments& a);

/// Throws InputError if --struct names a device's struct that the kernel files lack.
void require_named_structs(const Arguments& a, const Reading& kernels);

/// An empty `target` is this machine. If `wanted` is empty, reads every struct that the files
/// define.
Reading read_host(const Arguments& a, const std::string& target, std::vector<std::string> wanted);

/// A request with the source and flags that make a driver read the kernel files.
ProbeRequest own_source(const Arguments& a);

/// Names a reading's missing includes, as a line to append to a message. Empty if there are none.
std::string describe_missing_includes(const Reading& reading);

/// Lists a reading's missing includes and first errors, as lines to append to a message.
std::string describe_trouble(const Reading& reading);

}  // namespace clabi::tools
