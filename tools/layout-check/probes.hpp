#pragma once

// The tool's side of its probes. Each runs in a child process, so that a driver can do no harm.

#include <functional>
#include <string>
#include <vector>

#include "layout-check/messages.hpp"

namespace clabi::tools {

/// The argument that makes this program a probe.
inline constexpr const char* probe_argument = "--run-probe";

/// A crash or a hang is an outcome like the others.
ProbeAnswer run_probe(const ProbeRequest& request, double seconds);

/// Throws DeviceError if there is none.
std::vector<DeviceEntry> find_devices(const std::string& selector);

/// Calls work(0) to work(count - 1), on as many threads as there are cores.
void for_each_at_once(std::size_t count, const std::function<void(std::size_t)>& work);

/// The name in JSON.
std::string outcome_name(Outcome outcome);
/// The same for a reader.
std::string outcome_words(Outcome outcome);

/// The line of a build log that says most.
std::string first_error(const std::string& log);

}  // namespace clabi::tools
