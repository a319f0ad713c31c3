#include <cmath>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

TEST_CASE("a seed is moved onto a slice, and its line follows the flow within it") {
  const VectorField field(cube, [](const Point&) { return Point{1, 0, 2}; });
  Tracer tracer(device(), field.slice({centre, {0, 1, 1}}));
  std::string notes;
  const TraceOptions options{.direction = Direction::forward,
                             .max_length = 3 * std::sqrt(3.0),
                             .on_note = [&](const std::string& text) { notes += text; }};
  tracer.trace(std::span(&centre, 1), options);
  CHECK(notes.empty());

  // What is left of the vectors is (1, -1, 1).
  const Point above{16, 18, 18};
  const std::vector<Point> line = tracer.trace(std::span(&above, 1), options).world_line(0);
  const Point end{19, 13, 19};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    CHECK(line.front()[axis] == Approx(16));
    CHECK(line.back()[axis] == Approx(end[axis]));
  }
  CHECK(notes.find("by up to 2.83") != std::string::npos);
}

TEST_CASE("evenly spaced lines cannot fill a slanting slice of a periodic grid") {
  const VectorField field(cube, [](const Point&) { return Point{1, 0, 0}; });
  Tracer tracer(device(), field.slice({centre, {0, 1, 1}}));
  check_refusal([&] { trace_evenly(tracer, 2, {}, {.periodic = {Periodic::repeated}}); },
                {"slanting", "periodic"});
}
