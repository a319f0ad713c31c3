#pragma once

// Starts probes. Each runs in a child process, so that a driver cannot crash or hang the tool.

#include <functional>
#include <string>
#include <vector>

#include "layout-check/messages.hpp"

namespace clabi::tools {

/// The argument that makes this program a probe.
inline constexpr const char* probe_argument = "--run-probe";

/// Runs one probe. A crash or a hang is returned as an outcome.
ProbeAnswer run_probe(const ProbeRequest& request, double seconds);

/// Lists the devices that match `selector`. Throws DeviceError if there is none.
std::vector<DeviceEntry> find_devices(const std::string& selector);

/// Calls work(0) to work(count - 1), on as many threads as there are cores.
void for_each_at_once(std::size_t count, const std::function<void(std::size_t)>& work);

/// An outcome's name in JSON.
std::string outcome_name(Outcome outcome);
/// An outcome's name in the text report.
std::string outcome_words(Outcome outcome);

/// The first error in a build log, or else its last line.
std::string first_error(const std::string& log);

}  // namespace clabi::tools
