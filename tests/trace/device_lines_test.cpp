#include <algorithm>
#include <cmath>

#include "support/app_handles.hpp"
#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

constexpr std::size_t points_a_line = 21;
/// The second lies outside.
const std::vector<Point> three_seeds{on_circle, {-1, 0, 0}, {21, 16, 16}};
const TraceOptions short_arcs = forward({.step = 0.25, .max_length = 5});

std::vector<float> floats_of(const Streamlines& lines) {
  const float* first = lines.points()[0].data();
  return {first, first + 3 * lines.points().size()};
}

}  // namespace

TEST_CASE("lines land in an app's own buffers, whatever their flags") {
  const cl::CommandQueue unordered = app_queue(device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Queue queue = unordered() != nullptr ? Queue(device(), unordered()) : Queue(device());
  Tracer tracer(queue, {cube, rotation()});
  TraceOptions options = short_arcs;
  SUBCASE("without attributes") {}
  SUBCASE("with attributes") { options.attributes = {"speed", "velocity"}; }
  const Streamlines expected = tracer.trace(three_seeds, options);

  constexpr cl_mem_flags flags = CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
  DeviceStreamlines lines;
  lines.points = app_buffer<float>(6 * points_a_line, flags);
  lines.offsets = app_buffer<std::uint64_t>(4, flags);
  lines.attributes = {app_buffer<float>(2 * points_a_line, flags)};
  const DeviceStreamlines given = lines;
  tracer.trace_into(lines, three_seeds, options);
  lines.done.wait();

  CHECK(lines.points.handle() == given.points.handle());
  CHECK(lines.offsets.handle() == given.offsets.handle());
  CHECK(lines.attributes[0].handle() == given.attributes[0].handle());
  CHECK(contents_of(given.points, 6 * points_a_line) == floats_of(expected));
  CHECK(contents_of(given.offsets, 4) == std::vector<std::uint64_t>{0, 21, 21, 42});
  CHECK(lines.summaries.read()[1].forward == Reason::seed_outside);
  CHECK(lines.strips().counts == std::vector{21, 0, 21});
  if (options.attributes.empty()) return;
  CHECK(contents_of(given.attributes[0], 2 * points_a_line).back() == doctest::Approx(5));
  CHECK(lines.attributes[1].read()[1] == doctest::Approx(10));
}

TEST_CASE("a buffer that is too small is kept untouched, and the error tells the size") {
  Tracer tracer(device(), {cube, rotation()});
  const std::vector<float> sevens(6 * points_a_line - 1, 7);
  DeviceStreamlines lines;
  lines.points = Buffer<float>(device(), sevens);
  lines.offsets = Buffer<std::uint64_t>(device(), 3);
  check_refusal<BufferTooSmall>(
      [&] { tracer.trace_into(lines, three_seeds, short_arcs); },
      {"3 lines of 42 points", "points, yours holds 500 bytes and 504", "24 bytes and 32 are"});
  CHECK(lines.line_count == 0);
  CHECK(lines.points.read() == sevens);

  lines.offsets = {};
  try {
    tracer.start_into(lines, three_seeds, short_arcs).get();
  } catch (const BufferTooSmall& error) {
    lines.points = Buffer<float>(device(), 3 * error.point_count);
  }
  CHECK(tracer.start_into(lines, three_seeds, short_arcs).get().point_count == 2 * points_a_line);
}

TEST_CASE("the buffers that a trace made grow, also in a copy and after a failure") {
  Tracer tracer(device(), {cube, rotation()});
  DeviceStreamlines lines;
  tracer.trace_into(lines, {}, short_arcs);
  CHECK(lines.offsets.read() == std::vector<std::uint64_t>{0});
  CHECK(lines.strips().firsts.empty());
  tracer.trace_into(lines, std::span(three_seeds).first(1), short_arcs);
  CHECK_THROWS_AS(tracer.trace_into(lines, three_seeds, {.is_cancelled = [] { return true; }}),
                  Cancelled);
  lines = tracer.start_into(lines, std::span(three_seeds).first(2), short_arcs).get();
  tracer.trace_into(lines, three_seeds, short_arcs);
  CHECK(lines.points.read() == floats_of(tracer.trace(three_seeds, short_arcs)));
}

TEST_CASE("another queue reads the lines from a sub-buffer, after their event") {
  const cl::CommandQueue tracing = app_queue(device(), CL_QUEUE_PROFILING_ENABLE);
  Tracer tracer(Queue(device(), tracing()), {cube, rotation()});
  std::vector<float> expected = floats_of(tracer.trace(three_seeds, short_arcs));
  constexpr std::size_t margin = 1024;
  std::vector<float> all(2 * margin + expected.size(), 7);
  cl::Buffer whole(Buffer<float>(device(), all).handle(), true);
  const cl_buffer_region region{margin * sizeof(float), expected.size() * sizeof(float)};
  const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);

  DeviceStreamlines lines;
  lines.points = Buffer<float>::adopt(device(), part());
  tracer.trace_into(lines, three_seeds, short_arcs);
  const std::vector after{cl::Event(lines.done.handle(), true)};
  REQUIRE(app_queue(device()).enqueueReadBuffer(whole, CL_TRUE, 0, all.size() * sizeof(float),
                                                all.data(), &after) == CL_SUCCESS);
  expected.insert(expected.begin(), margin, 7);
  expected.insert(expected.end(), margin, 7);
  CHECK(all == expected);
}

TEST_CASE("strips and their matrix draw the lines where they are in the world") {
  const Grid grid{.shape = {9, 9, 9},
                  .origin = {1e7, -50, 3},
                  .spacing = {2, 3, 5},
                  .direction = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}};
  Tracer tracer(device(), {grid, constant({0, 0, 1})});
  const std::vector seeds{grid.position({1, 2, 0}), grid.position({7, 4, 6})};
  DeviceStreamlines lines;
  tracer.trace_into(lines, seeds, forward({.step = 0.25}));
  const LineStrips strips = lines.strips();
  const std::vector<float> points = lines.points.read();
  const std::array<double, 16>& m = strips.to_world;
  const auto drawn = [&](std::int32_t index) {
    const float* p = &points.at(3 * static_cast<std::size_t>(index));
    const auto row = [&](std::size_t r) {
      return m[r] * p[0] + m[4 + r] * p[1] + m[8 + r] * p[2] + m[12 + r];
    };
    return Point{row(0) / row(3), row(1) / row(3), row(2) / row(3)};
  };
  REQUIRE(strips.firsts.size() == 2);
  for (std::size_t i = 0; i < 2; ++i) {
    CHECK(distance(drawn(strips.firsts[i]), seeds[i]) < 1e-4);
    const Point top{seeds[i][0], seeds[i][1], 43};
    CHECK(distance(drawn(strips.firsts[i] + strips.counts[i] - 1), top) < 1e-4);
  }
}
