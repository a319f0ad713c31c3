// Batches, rounds and memory.

#include <algorithm>

#include "trace/flows.hpp"
#include "trace/tracer_access.hpp"

using namespace clabi;
using namespace clabi::testing;
using detail::Schedule;
using detail::TracerAccess;

namespace {

/// Some of them lie outside the cube.
std::vector<Point> scattered_seeds(std::size_t count) {
  return random_seeds({.shape = {35, 35, 35}, .origin = {-1, -1, -1}}, count);
}

}  // namespace

TEST_CASE("lines repeat bit for bit, however the work is cut and ordered") {
  const Schedule schedule = each_schedule();
  const VectorField field(cube, swirl);
  std::vector<Point> seeds = scattered_seeds(runs_on("Oclgrind") ? 40 : 150);
  const TraceOptions options{.tolerance = 1e-5, .max_length = 20};
  const Streamlines expected = tracer_for(field, schedule).trace(seeds, options);
  REQUIRE(expected.points().size() > 30 * seeds.size());

  Schedule cut = schedule;
  cut.launch_steps = 37 * 2 * Schedule::tile;
  cut.line_steps = Schedule::tile;
  cut.sorted_seeds = 1;
  Tracer tracer = tracer_for(field, cut);
  CHECK(identical(tracer.trace(seeds, options), expected));

  std::ranges::reverse(seeds);
  const Streamlines reversed = tracer.trace(seeds, options);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    CHECK(std::ranges::equal(reversed.line(i), expected.line(seeds.size() - 1 - i)));
  }
}

TEST_CASE("the two schedules agree") {
  if (Schedule::best_for(device().info()).lanes == 1) return skip("this device runs one schedule");
  const VectorField field(cube, swirl);
  const std::vector<Point> seeds = scattered_seeds(5000);
  const Streamlines cached =
      tracer_for(field, Schedule::cached_cells(device().info())).trace(seeds, {.step = 0.5});
  for (const std::size_t lanes : {8U, 16U}) {
    Schedule schedule = Schedule::vector_lanes(device().info());
    schedule.lanes = lanes;
    schedule.bundles = 64 / lanes;
    const Streamlines lines = tracer_for(field, schedule).trace(seeds, {.step = 0.5});
    REQUIRE(lines.points().size() == cached.points().size());
    double worst = 0;
    for (std::size_t i = 0; i < lines.points().size(); ++i) {
      worst = std::max(worst,
                       distance(Transform{}(lines.points()[i]), Transform{}(cached.points()[i])));
    }
    CHECK(worst < 1e-3);
  }
}

TEST_CASE("no launch passes the schedule's bounds") {
  Schedule schedule = each_schedule();
  schedule.launch_steps = 4096;
  schedule.line_steps = 64;
  Tracer tracer = tracer_for({cube, rotation()}, schedule);
  for (const std::size_t count : {1U, 100U}) {
    const Streamlines lines =
        tracer.trace(std::vector(count, on_circle), forward({.step = 0.5, .max_steps = 150}));
    CHECK(lines.points().size() == 151 * count);
    const auto& rounds = TracerAccess::batches(tracer).store().rounds();
    CHECK(rounds.size() >= 3);
    for (const auto& stored : rounds) {
      CHECK(stored.round.capacity <= 64);
      CHECK(stored.round.capacity * stored.round.lineCount <= 4096);
    }
  }
}

TEST_CASE("a GPU's launches are sized by the time that they take") {
  DeviceInfo gpu;
  gpu.type = DeviceType::gpu;
  gpu.compute_units = 100;
  Schedule schedule = Schedule::cached_cells(gpu);
  const auto settled_seconds = [&](double steps_a_second) {
    double seconds = 0;
    for (int launch = 0; launch < 20; ++launch) {
      seconds = static_cast<double>(schedule.steps_in_a_launch()) / steps_a_second;
      schedule.add_launch(schedule.steps_in_a_launch(), seconds);
    }
    return seconds;
  };
  const double slow = settled_seconds(1e7);
  CHECK(slow <= schedule.longest_launch);
  CHECK(slow >= schedule.longest_launch / 4);
  settled_seconds(1e11);
  CHECK(schedule.steps_in_a_launch() == schedule.launch_steps);
}

TEST_CASE("a batch that outgrows the device's memory is cut down") {
  if (runs_on("Oclgrind")) return skip("lines this long take minutes on Oclgrind");
  Schedule schedule = each_schedule();
  const VectorField field(cube, rotation());
  const std::vector<Point> seeds =
      lattice_seeds({.shape = {9, 9, 9}, .origin = {18, 18, 5}}, {5, 4, 2});
  const TraceOptions options = forward({.step = 1, .max_steps = 2500});
  const Streamlines expected = tracer_for(field, schedule).trace(seeds, options);
  // Enough for one tile of these lines, and for two tiles of the first guess at them.
  schedule.most_batch_bytes = schedule.batch_bytes = 1'200'000;
  Tracer tracer = tracer_for(field, schedule);
  CHECK(identical(tracer.trace(seeds, options), expected));
  check_refusal<DeviceError>([&] { trace_one(tracer, on_circle, {.step = 1, .max_steps = 9000}); },
                             {"a single line outgrows"});
}

TEST_CASE("lines can stay on the device, and results can be reused") {
  Tracer tracer = tracer_for({cube, swirl}, each_schedule());
  const std::vector<Point> seeds = scattered_seeds(40);
  Streamlines lines = tracer.trace(seeds);

  DeviceStreamlines on_device;
  tracer.trace_into(on_device, seeds);
  CHECK(on_device.line_count == seeds.size());
  REQUIRE(on_device.point_count == lines.points().size());
  CHECK(std::ranges::equal(on_device.offsets.read(), lines.offsets()));
  CHECK(std::ranges::equal(on_device.points.read(),
                           std::span(lines.points()[0].data(), 3 * on_device.point_count)));

  const Streamlines kept = lines;
  tracer.trace_into(lines, {});
  CHECK(lines.size() == 0);
  CHECK(lines.offsets().size() == 1);
  tracer.trace_into(lines, seeds);
  tracer.trace_into(lines, seeds);
  CHECK(identical(lines, kept));
}

TEST_CASE("progress rises to 1, and a cancelled tracer can go on") {
  Schedule schedule = each_schedule();
  schedule.line_steps = Schedule::tile;
  schedule.launch_steps = 4 * Schedule::tile;
  Tracer tracer = tracer_for({cube, rotation()}, schedule);
  const std::vector seeds(8, on_circle);
  std::vector<double> parts;
  TraceOptions options = forward({.step = 0.5, .max_steps = 70});
  options.on_progress = [&](double part) { parts.push_back(part); };
  const Streamlines whole = tracer.trace(seeds, options);
  CHECK(parts.size() > 4);
  CHECK(std::ranges::adjacent_find(parts, std::greater_equal()) == parts.end());
  CHECK(parts.back() == 1);

  parts.clear();
  options.is_cancelled = [&] { return parts.size() == 4; };
  Streamlines lines;
  check_refusal<Cancelled>([&] { tracer.trace_into(lines, seeds, options); }, {"cancelled"});
  CHECK(lines.size() == 0);
  options.is_cancelled = nullptr;
  CHECK(identical(tracer.trace(seeds, options), whole));
}

TEST_CASE("a line explains itself across rounds, and the next trace is plain again") {
  Schedule schedule = each_schedule();
  schedule.line_steps = Schedule::tile;
  Tracer tracer = tracer_for({cube, constant({2, 0, 0})}, schedule);
  const std::vector<std::string> story = tracer.explain({12.25, 1, 2}, forward({.step = 0.5}));
  REQUIRE(story.size() == 41);
  CHECK(story[0] == "forward 0: position 12.25 1 2, speed 2");
  CHECK(story[35] == "forward 35: position 29.75 1 2, speed 2, step 0.5, error 0");
  CHECK(story[40] == "forward 40: position 32 1 2, ends: left_domain");
  CHECK(trace_one(tracer, {12.25, 1, 2}, forward({.step = 0.5})).points.size() == 41);
}
