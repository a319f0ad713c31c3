#include "trace/kernels/schedule.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t mebi = std::size_t{1} << 20U;

/// Leaves room for the packed lines and the field beside the unpacked points.
std::size_t memory_for_points(const DeviceInfo& device) {
  return std::min(device.max_allocation, device.memory / 3);
}

}  // namespace

Schedule Schedule::vector_lanes(const DeviceInfo& device) {
  const std::size_t lanes = device.vector_width >= 16 ? 16 : 8;
  const std::size_t bundles = 64 / lanes;  // the kernel keeps a bit for each line in one word
  const std::size_t cores = device.compute_units;
  return {.lanes = lanes,
          .bundles = bundles,
          .cores = cores,
          .trace_group = 1,
          .helper_group = 32,
          .launch_steps = cores * mebi,
          .line_steps = 4096,
          .worthwhile_steps = cores * 16384,
          .rounds_in_a_life = 10,
          .sorted_seeds = 1024,
          .busy_lines = cores * lanes * bundles * 2,
          .batch_bytes = std::min((16 + 8 * cores) * mebi, memory_for_points(device) / 2),
          .most_batch_bytes = memory_for_points(device),
          .least_line_bytes = 1024 * mebi};
}

Schedule Schedule::cached_cells(const DeviceInfo& device) {
  // Anything else on this schedule is an emulator, where groups are small and launches cheap.
  const bool is_gpu = device.type == DeviceType::gpu;
  const std::size_t group = is_gpu ? 4 * tile : tile;
  // The figures below are for units of 128 lanes.
  const std::size_t units = is_gpu ? divide_up(device.lanes(), 128) : device.compute_units;
  return {.lanes = 1,
          .trace_group = group,
          .helper_group = group,
          .launch_steps = units * 2 * mebi,
          .line_steps = 4096,
          .longest_launch = is_gpu ? 0.25 : INFINITY,
          .worthwhile_steps = is_gpu ? units * 32768 : 0,
          .rounds_in_a_life = 5,
          .sorted_seeds = 16384,
          .busy_lines = units * 256,
          .batch_bytes = std::min(units * 16 * mebi, memory_for_points(device) / 2),
          .most_batch_bytes = memory_for_points(device),
          .least_line_bytes = 256 * mebi,
          .spill_bytes = 1024 * mebi};
}

Schedule Schedule::best_for(const DeviceInfo& device) {
  const bool has_vector_unit = device.type == DeviceType::cpu && device.vector_width >= 4;
  return has_vector_unit ? vector_lanes(device) : cached_cells(device);
}

Range Schedule::helper_range(std::size_t items) const {
  return Range{round_up(items, helper_group)}.in_groups_of_at_most(helper_group);
}

std::size_t Schedule::bundles_for(std::size_t lines) const {
  const std::size_t items =
      round_up(std::max<std::size_t>(divide_up(lines, lanes * bundles), 1), cores);
  return std::max<std::size_t>(divide_up(lines, lanes * items), 1);
}

Range Schedule::trace_range(std::size_t lines) const {
  return Range{round_up(divide_up(lines, lanes * bundles_for(lines)), trace_group)}
      .in_groups_of_at_most(trace_group);
}

void Schedule::add_launch(std::size_t steps, double seconds) {
  if (seconds > longest_launch) {
    // Few lines can be slow on a fast device, so one launch does not lower the limit by much.
    const double share = longest_launch / 2 / seconds;
    timely_steps = std::max(static_cast<std::size_t>(share * static_cast<double>(steps)),
                            steps_in_a_launch() / 16 + 1);
  } else if (seconds < longest_launch / 4 && timely_steps < launch_steps &&
             steps > timely_steps / 4) {
    timely_steps *= 2;
  }
}

void Pace::add_round(std::size_t capacity, std::size_t lines, std::size_t survivors) {
  // A slot keeps room for the seed and for a spare store.
  steps_tried += capacity - 2;
  steps_to_live = capacity * lines / (lines - survivors + 1);
}

void Pace::add_paged_round(std::size_t capacity, std::size_t lines, std::size_t running,
                           std::size_t waiting) {
  // Steps count as the mean over all the lines that are left.
  const std::size_t before = steps_tried;
  add_round(capacity, lines, running);
  steps_tried = before + (steps_tried - before) * running / (lines + waiting);
  most_capacity = std::min(2 * capacity, steps_to_live / 2);
}

std::size_t Schedule::round_capacity(std::size_t live_lines, const Pace& pace,
                                     std::size_t most_steps) const {
  const std::size_t tried = pace.steps_tried;
  // Redone steps use up tries, so adaptive lines can outlast the step limit.
  const std::size_t steps_left = tried < most_steps ? most_steps - tried : tried;
  // A line that ends wastes the rest of its slot. Few do in a small part of their expected life,
  // and growing with their age keeps the rounds few.
  const std::size_t wanted = std::max({std::min(pace.steps_to_live / rounds_in_a_life, 2 * tried),
                                       tried / 8, worthwhile_steps / live_lines});
  const std::size_t allowed =
      std::min({line_steps, steps_in_a_launch() / live_lines, pace.most_capacity}) / tile * tile;
  return std::max(tile, std::min(round_up(std::min(wanted, steps_left + 2), tile), allowed));
}

}  // namespace clabi::detail
