#pragma once

// What the ranks find out about each other.

#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "mpi/communicator.hpp"

namespace clabi::tools {

using World = mpi::detail::Communicator;

/// Throws InputError unless the ranks' `words` differ in nothing but their devices and limits.
void require_same_command(const World& world, const std::vector<std::string>& words);

/// PoCL starts a thread for each core of the machine, wherever the launcher has bound the process.
/// This sets their number, unless the user has. It comes before the driver starts.
void set_driver_threads(std::size_t count);

/// The same with this rank's share of its cores. Returns how many the node's ranks have together.
std::size_t share_cores(const World& world);

/// How many ranks use `device`, this one among them.
std::size_t count_users(const World& world, const Device& device);

}  // namespace clabi::tools
