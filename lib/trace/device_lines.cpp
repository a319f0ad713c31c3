// Lines that stay in device memory.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "trace/device_tracer.hpp"
#include "trace/progress.hpp"

namespace clabi {
namespace detail {
namespace {

/// Lines that stay on the device are one batch, as large as its memory allows.
std::size_t most_seeds_on_device(const Schedule& schedule, const Job& job) {
  const std::size_t first_round = job.halves_per_seed() * Schedule::tile * sizeof(LocalPoint);
  return std::min(schedule.most_batch_bytes / first_round, std::size_t{1} << 29U);
}

/// Calls visit(given, made, count, name) for each buffer, with the elements that the lines need.
template <class Visit>
void for_each_buffer(DeviceStreamlines& lines, MadeBuffers& made, const Job& job,
                     std::size_t line_count, std::size_t point_count, const Visit& visit) {
  visit(lines.points, made.points, 3 * point_count, "points");
  visit(lines.offsets, made.offsets, line_count + 1, "offsets");
  visit(lines.summaries, made.summaries, line_count, "summaries");
  for (std::size_t i = 0; i < job.attributes.size(); ++i) {
    visit(lines.attributes[i], made.attributes[i], job.attributes[i].components * point_count,
          job.attributes[i].name);
  }
}

/// Leaves in `lines` only the caller's own buffers, and a place for each attribute.
void empty_for(const Job& job, DeviceStreamlines& lines, MadeBuffers& made) {
  const auto withdraw = [](auto& given, const auto& ours) {
    if (given.handle() == ours.handle()) given = {};
  };
  withdraw(lines.points, made.points);
  withdraw(lines.offsets, made.offsets);
  withdraw(lines.summaries, made.summaries);
  for (Buffer<float>& given : lines.attributes) {
    for (const Buffer<float>& ours : made.attributes) withdraw(given, ours);
  }
  while (!lines.attributes.empty() && lines.attributes.back().handle() == nullptr)
    lines.attributes.pop_back();
  lines.attributes.resize(std::max(lines.attributes.size(), job.attributes.size()));
  made.attributes.resize(job.attributes.size());
  lines.line_count = lines.point_count = 0;
  lines.done = {};
}

template <class T>
std::string shortfall(const Buffer<T>& given, std::size_t count, const std::string& name) {
  if (given.handle() == nullptr || given.size() >= count) return "";
  return fmt::format("; for {}, yours holds {} bytes and {} are needed", name,
                     given.size() * sizeof(T), count * sizeof(T));
}

}  // namespace

std::size_t DeviceTracer::trace_as_one_batch(const SeedSpan& seeds, const Job& job,
                                             Progress& progress, MadeBuffers& made) {
  const Queue& queue = batches_.queue();
  if (seeds.size() == 0) {
    make_room(made.offsets, queue.device(), 1);
    queue.zero(made.offsets);
    return 0;
  }
  if (seeds.size() > most_seeds_on_device(batches_.schedule(), job) ||
      !batches_.trace(seeds, job, 0, progress.within_batch(seeds.size()))) {
    throw DeviceError(failure(
        "too_many_lines",
        "the lines of {} seeds are more than {} can keep at once; trace fewer seeds a call, or "
        "trace into host memory",
        seeds.size(), queue.device().description()));
  }
  return batches_.measure(0, made.offsets, made.summaries);
}

void DeviceTracer::trace(DeviceStreamlines& lines, const SeedSpan& seeds, const Job& job) {
  const Queue& queue = batches_.queue();
  if (!job.timetable.streak_times.empty()) {
    throw InputError(failure("invalid_option", "{} are joined on the host; trace into host memory",
                             Option{"streaklines"}));
  }
  refuse_if_embedded("stay on the device");
  MadeBuffers& made = lines.made_;
  empty_for(job, lines, made);
  lines.to_world = batches_.geometry().to_world();
  Progress progress(job, seeds.size());
  const std::size_t point_count = trace_as_one_batch(seeds, job, progress, made);
  const auto for_each = [&](const auto& visit) {
    for_each_buffer(lines, made, job, seeds.size(), point_count, visit);
  };

  std::string shortfalls;
  for_each([&](auto& given, auto&, std::size_t count, const std::string& name) {
    shortfalls += shortfall(given, count, name);
  });
  if (!shortfalls.empty()) {
    throw BufferTooSmall(fmt::format("{} lines of {} points in all do not fit your buffers{}",
                                     seeds.size(), point_count, shortfalls),
                         point_count);
  }

  // The caller's buffers may be write-only, so what a kernel reads is made in ours and copied.
  const bool is_direct = job.attributes.empty() && lines.points.handle() != nullptr;
  const auto is_copied = [&](const void* given) { return !is_direct || given != &lines.points; };
  for_each([&](auto& given, auto& ours, std::size_t count, const std::string&) {
    if (is_copied(&given)) make_room(ours, queue.device(), count);
  });
  batches_.pack(job, point_count, made.offsets, made.summaries,
                is_direct ? lines.points : made.points, made.attributes);
  for_each([&](auto& given, auto& ours, std::size_t count, const std::string&) {
    if (given.handle() == nullptr) {
      given = ours;
    } else if (is_copied(&given)) {
      queue.copy(ours, given, count);
    }
  });

  lines.done = packing_ = queue.mark();
  // The caller cannot queue work behind ours, or may now change the field that attributes read.
  if (!is_on_callers_queue_ || !job.attributes.empty()) lines.done.wait();
  lines.line_count = seeds.size();
  lines.point_count = point_count;
  progress.end();
}

std::vector<LineSummary> DeviceTracer::read_summaries(const DeviceStreamlines& lines) const {
  std::vector<LineSummary> summaries(lines.line_count);
  if (!summaries.empty()) batches_.queue().read(lines.made_.summaries, std::span(summaries));
  return summaries;
}

}  // namespace detail

LineStrips DeviceStreamlines::strips() const {
  if (point_count > std::numeric_limits<std::int32_t>::max()) {
    throw InputError(detail::failure(
        "too_many_lines",
        "32 bits cannot number {} points for one draw call; trace fewer seeds a call",
        point_count));
  }
  LineStrips strips;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column)
      strips.to_world[4 * column + row] = to_world.linear[row][column];
    strips.to_world[12 + row] = to_world.translation[row];
  }
  strips.to_world[15] = 1;
  done.wait();
  const std::vector<std::uint64_t> starts = made_.offsets.read();
  for (std::size_t i = 0; i < line_count && i + 1 < starts.size(); ++i) {
    strips.firsts.push_back(static_cast<std::int32_t>(starts[i]));
    strips.counts.push_back(static_cast<std::int32_t>(starts[i + 1] - starts[i]));
  }
  return strips;
}

}  // namespace clabi
