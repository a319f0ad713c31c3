// Lines that stay in device memory.

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "trace/progress.hpp"
#include "trace/tracer_state.hpp"

namespace clabi::detail {
namespace {

/// Lines that stay on the device are one batch, as large as its memory allows.
std::size_t most_seeds_on_device(const Schedule& schedule, const Job& job) {
  const std::size_t first_round = job.halves_per_seed() * Schedule::tile * sizeof(LocalPoint);
  return std::min(schedule.most_batch_bytes / first_round, std::size_t{1} << 29U);
}

}  // namespace

void TracerState::trace(DeviceStreamlines& lines, std::span<const Point> seeds, const Job& job) {
  const Queue& queue = batches.queue();
  lines.line_count = lines.point_count = 0;
  lines.to_world = batches.frame().to_world;
  lines.attributes.resize(job.attributes.size());
  Progress progress(job, seeds.size());
  if (seeds.empty()) {
    make_room(lines.offsets, queue.device(), 1);
    queue.zero(lines.offsets);
  } else if (seeds.size() <= most_seeds_on_device(batches.schedule(), job) &&
             batches.trace(seeds, job, progress.within_batch(seeds.size()))) {
    const std::size_t count = batches.measure(0, lines.offsets, lines.summaries);
    make_room(lines.points, queue.device(), 3 * count);
    for (std::size_t i = 0; i < job.attributes.size(); ++i)
      make_room(lines.attributes[i], queue.device(), job.attributes[i].components * count);
    batches.pack(job, count, lines.offsets, lines.summaries, lines.points, lines.attributes);
    lines.line_count = seeds.size();
    lines.point_count = count;
  } else {
    throw DeviceError(fmt::format(
        "the lines of {} seeds are more than {} can keep at once; trace fewer seeds a call, or "
        "trace into host memory",
        seeds.size(), queue.device().description()));
  }
  queue.finish();
  progress.end();
}

}  // namespace clabi::detail
