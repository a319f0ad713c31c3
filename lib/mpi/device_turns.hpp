#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trace/team/adds_speed.hpp"

namespace clabi::mpi::detail {

/// The place in `best_first` of the device for a node's rank number `turn`. Unless `uses_all`, the
/// turns go round the devices that are of the best one's kind. A slower kind would add little, and
/// its lines would differ in their last bits.
inline std::size_t device_in_turn(std::span<const DeviceInfo> best_first, std::size_t turn,
                                  bool uses_all) {
  const DeviceInfo& best = best_first.front();
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < best_first.size(); ++i) {
    const DeviceInfo& info = best_first[i];
    const bool is_like_best = info.type == best.type && info.platform == best.platform &&
                              info.shares_host_memory == best.shares_host_memory;
    if (is_like_best || (uses_all && clabi::detail::adds_speed(info, best_first)))
      places.push_back(i);
  }
  return places[turn % places.size()];
}

}  // namespace clabi::mpi::detail
