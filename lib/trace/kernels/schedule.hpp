#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "clabi/compute/device.hpp"
#include "clabi/compute/range.hpp"

namespace clabi::detail {

/// What a batch's rounds have shown so far.
struct Pace {
  void add_round(std::size_t capacity, std::size_t lines, std::size_t survivors);

  /// The same where lines can pause. `waiting` others took no part in the round.
  void add_paged_round(std::size_t capacity, std::size_t lines, std::size_t running,
                       std::size_t waiting);

  std::size_t steps_tried = 0;
  /// How long the live lines can expect to go on, by the last round.
  std::size_t steps_to_live = 0;
  /// A line that pauses wastes the rest of its slot, however few the lines are.
  std::size_t most_capacity = SIZE_MAX;
};

/// How tracing is cut up for a device. Only `lanes` can change a line's bits.
struct Schedule {
  /// Slots and steps in one tile of a round's points.
  static constexpr std::size_t tile = 32;

  /// Lines in a vector: 1 for the GPU schedule, 8 or 16 for the CPU schedule.
  std::size_t lanes = 1;
  /// The most vectors of lines in a work-item, and the cores that share the work-items.
  std::size_t bundles = 1;
  std::size_t cores = 1;
  /// Work-items in a group, for the tracing kernel and for the others.
  std::size_t trace_group = 1;
  std::size_t helper_group = 1;
  /// The most steps of all lines in one launch, and of one line. They keep a launch far shorter
  /// than a display's watchdog.
  std::size_t launch_steps = 0;
  std::size_t line_steps = 0;
  /// A launch that takes more seconds than this lowers `timely_steps`, a second limit for all
  /// lines.
  double longest_launch = INFINITY;
  std::size_t timely_steps = SIZE_MAX;
  /// A launch with fewer steps than this is mostly overhead.
  std::size_t worthwhile_steps = 0;
  /// With more, fewer lanes idle. With fewer, packing moves longer runs.
  std::size_t rounds_in_a_life = 1;
  /// The fewest seeds that are worth sorting.
  std::size_t sorted_seeds = 0;
  /// The fewest lines that keep the device busy.
  std::size_t busy_lines = 0;
  /// The bytes of unpacked points that a batch aims at, and that it may not pass.
  std::size_t batch_bytes = 0;
  std::size_t most_batch_bytes = 0;
  /// All that a batch may take, however low the limit. Less would not be worth the launches.
  std::size_t least_line_bytes = 0;
  /// The bytes of points that a batch of a trace by blocks may aim to spill to the host.
  std::size_t spill_bytes = 0;

  static Schedule vector_lanes(const DeviceInfo& device);
  static Schedule cached_cells(const DeviceInfo& device);
  static Schedule best_for(const DeviceInfo& device);

  /// The device then has its own vectors, four floats each and scaled. Otherwise it reads the
  /// host's.
  bool copies_field() const { return lanes == 1; }
  Range helper_range(std::size_t items) const;
  /// Gives each work-item fewer bundles if some cores would otherwise idle.
  std::size_t bundles_for(std::size_t lines) const;
  Range trace_range(std::size_t lines) const;
  std::size_t steps_in_a_launch() const { return std::min(launch_steps, timely_steps); }
  /// Learns from a launch that had room for this many steps.
  void add_launch(std::size_t steps, double seconds);
  /// The room for each line in the next round.
  std::size_t round_capacity(std::size_t live_lines, const Pace& pace,
                             std::size_t most_steps) const;
};

}  // namespace clabi::detail
