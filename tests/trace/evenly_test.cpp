#include "trace/evenly/evenly.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "trace/evenly/geometry.hpp"
#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

using Polyline = std::vector<Point>;
using ToCells = std::function<Point(const Point&)>;

const Grid sheet{.shape = {33, 33, 1}};

bool is_too_slow() {
  const bool is_slow = runs_on("Oclgrind") || runs_on("rusticl");
  if (is_slow) skip("this tests the host's work, and is slow on this driver");
  return is_slow;
}

Streamlines evenly(const VectorField& field, double spacing, const TraceOptions& options = {},
                   const std::vector<Point>& first_seeds = {}) {
  Tracer tracer(device(), field);
  return trace_evenly(tracer, spacing, first_seeds, options);
}

Point eddies(const Point& p) {
  return {std::sin(p[1] / 3) + 0.3 * std::cos(p[0] / 4), std::cos(p[0] / 3.5), 0};
}

/// Each line as points at most `pitch` cells apart, so that they speak for its segments too.
std::vector<Polyline> dotted(const Streamlines& lines, double pitch, const ToCells& to_cells = {}) {
  std::vector<Polyline> all(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Polyline line = lines.world_line(i);
    if (to_cells) std::ranges::transform(line, line.begin(), to_cells);
    for (std::size_t j = 1; j < line.size(); ++j) {
      const int parts = 1 + static_cast<int>(distance(line[j - 1], line[j]) / pitch);
      for (int k = 0; k < parts; ++k)
        all[i].push_back(detail::evenly::Segment{line[j - 1], line[j]}.at(1.0 * k / parts));
    }
    all[i].push_back(line.back());
  }
  return all;
}

/// Between different lines.
double least_distance(const std::vector<Polyline>& lines) {
  std::vector<std::pair<Point, std::size_t>> dots;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const Point& p : lines[i]) dots.emplace_back(p, i);
  }
  std::ranges::sort(dots);
  double least = INFINITY;
  for (auto a = dots.begin(); a != dots.end(); ++a) {
    for (auto b = a + 1; b != dots.end() && b->first[0] - a->first[0] < least; ++b) {
      if (a->second != b->second) least = std::min(least, distance(a->first, b->first));
    }
  }
  return least;
}

double distance_to(const Polyline& line, const Point& p) {
  double least = INFINITY;
  for (const Point& q : line) least = std::min(least, distance(p, q));
  return least;
}

/// From any of `probes` to the nearest line.
double largest_gap(const std::vector<Polyline>& lines, const std::vector<Point>& probes) {
  double largest = 0;
  for (const Point& probe : probes) {
    double least = INFINITY;
    for (std::size_t i = 0; i < lines.size() && least > largest; ++i)
      least = std::min(least, distance_to(lines[i], probe));
    largest = std::max(largest, least);
  }
  return largest;
}

/// No place has room for a seed but between those of the sweep, which are half a spacing apart.
void check_spacing(const std::vector<Polyline>& lines, const Grid& cells, double spacing) {
  CHECK(least_distance(lines) > 0.499 * spacing);
  CHECK(largest_gap(lines, random_seeds(cells, 400)) < (1 + std::sqrt(3.0) / 4) * spacing);
}

std::size_t count_ends(const Streamlines& lines, Reason reason) {
  std::size_t count = 0;
  for (const LineSummary& s : lines.summaries())
    count += (s.forward == reason ? 1U : 0U) + (s.backward == reason ? 1U : 0U);
  return count;
}

}  // namespace

TEST_CASE("the distance between segments is the least between their points") {
  using detail::evenly::Segment;
  std::mt19937 engine(1);
  // Whole coordinates make many pairs parallel, touching or without length.
  const auto draw = [&] { return static_cast<double>(engine() % 3); };
  for (int trial = 0; trial < 200; ++trial) {
    const Segment s{{draw(), draw(), draw()}, {draw(), draw(), draw()}};
    const Segment t{{draw(), draw(), draw()}, {draw(), draw(), draw()}};
    double least = INFINITY;
    for (int i = 0; i <= 60; ++i) {
      for (int j = 0; j <= 60; ++j)
        least = std::min(least, distance(s.at(i / 60.0), t.at(j / 60.0)));
    }
    CHECK(detail::evenly::distance(s, t) <= least + 1e-12);
    CHECK(detail::evenly::distance(s, t) >= least - 0.05);
  }
}

TEST_CASE("a parallel flow gets lines one spacing apart, from edge to edge") {
  const Streamlines lines =
      evenly({Grid{.shape = {5, 8, 1}}, constant({1, 0, 0})}, 2, {}, {{1, 2.5, 0}});
  std::vector<double> heights;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Line line = line_of(lines, i);
    CHECK(length_of(line.points) == Approx(4));
    heights.push_back(line.points[0][1]);
  }
  CHECK(heights == std::vector{2.5, 4.5, 0.5, 6.5});
  CHECK(count_ends(lines, Reason::left_domain) == 8);
}

TEST_CASE("lines in a plane keep their distance and leave no gap, whatever their steps") {
  if (is_too_slow()) return;
  for (const TraceOptions& options :
       {TraceOptions{}, TraceOptions{.step = 1.5}, TraceOptions{.step = 0.1}, forward({}),
        TraceOptions{.direction = Direction::backward}}) {
    const Streamlines lines = evenly({sheet, eddies}, 2, options);
    const auto dots = dotted(lines, 0.1);
    check_spacing(dots, sheet, 2);
    CHECK(count_ends(lines, Reason::too_close) > 5);
    const bool both = options.direction == Direction::both;
    CHECK(count_ends(lines, Reason::not_traced) == (both ? 0 : lines.size()));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Line line = line_of(lines, i);
      CHECK(line.points.size() > 2);
      CHECK(line.summary.steps == line.points.size() - 1);
      for (std::size_t earlier = 0; earlier < i; ++earlier)
        CHECK(distance_to(dots[earlier], line.points.at(line.summary.seed_place)) > 0.95 * 2);
    }
  }
}

TEST_CASE("lines in a volume keep their distance and leave no gap") {
  if (is_too_slow()) return;
  const Grid grid{.shape = {17, 17, 17}};
  check_spacing(dotted(evenly({grid, swirl}, 3), 0.2), grid, 3);
}

TEST_CASE("the spacing is in cells on a turned, stretched and descending grid") {
  if (is_too_slow()) return;
  const Grid grid{.shape = {1, 33, 33},
                  .origin = {5e6, 0, -7},
                  .spacing = {1, 100, -0.5},
                  .direction = {{{1, 0, 0}, {0, 0.8, -0.6}, {0, 0.6, 0.8}}}};
  const auto to_cells = [](const Point& p) {
    const double z = p[2] + 7;
    return Point{(0.8 * p[1] + 0.6 * z) / 100, (0.8 * z - 0.6 * p[1]) / -0.5, 0};
  };
  const auto flow = [&](const Point& p) {
    const Point v = eddies(to_cells(p));
    return Transform{grid.direction}(Point{0, 100 * v[0], -0.5 * v[1]});
  };
  check_spacing(dotted(evenly({grid, flow}, 2), 0.1, to_cells), sheet, 2);
}

TEST_CASE("a line of thousands of spacings runs to its end") {
  if (is_too_slow()) return;
  const Streamlines lines = evenly({Grid{.shape = {3001, 2, 1}}, constant({1, 0, 0})}, 2);
  REQUIRE(lines.size() == 1);
  CHECK(length_of(lines.world_line(0)) == Approx(3000));
  CHECK(count_ends(lines, Reason::left_domain) == 2);
}

TEST_CASE("a line ends half a spacing from the one that it runs into") {
  if (is_too_slow()) return;
  const auto narrowing = [](const Point& p) { return Point{5, 16 - p[1], 0}; };
  const Streamlines lines = evenly({sheet, narrowing}, 4, {}, {{0, 16, 0}, {0, 26, 0}});
  const Line second = line_of(lines, 1);
  CHECK(second.summary.forward == Reason::too_close);
  CHECK(second.points.back()[1] == Approx(18).epsilon(0.003));
}

TEST_CASE("a spiral ends before it meets its own last turn") {
  if (is_too_slow()) return;
  // Each turn shrinks the radius by a fifth, so turns are 1 apart where they go from 5 to 4.
  const double inflow = std::log(1.25) / (2 * std::numbers::pi);
  const auto spiral = [&](const Point& p) {
    return Point{16 - p[1] - inflow * (p[0] - 16), p[0] - 16 - inflow * (p[1] - 16), 0};
  };
  const Line line = line_of(evenly({sheet, spiral}, 2, forward({}), {{31, 16, 0}}));
  CHECK(line.summary.forward == Reason::too_close);
  CHECK(distance(line.points.back(), {16, 16, 0}) == Approx(4).epsilon(0.04));
}

TEST_CASE("closed orbits go round once, and one that is cut open keeps its attributes in order") {
  if (is_too_slow()) return;
  const TraceOptions options{.attributes = {"time", "arc_length", "speed"}};
  const Streamlines circles = evenly({sheet, rotation()}, 3, options, {{26, 16, 0}});
  for (std::size_t i = 0; i < 3; ++i) {
    const Line line = line_of(circles, i);
    const double radius = std::array{10, 7, 13}[i];
    CHECK(line.summary.forward == Reason::closed_loop);
    CHECK(line.summary.backward == Reason::closed_loop);
    CHECK(radius_error(line.points, centre, radius) < 0.05);
    CHECK(distance(line.points.front(), line.points.back()) < 0.01);
    CHECK(length_of(line.points) == Approx(2 * std::numbers::pi * radius).epsilon(0.01));
  }

  // Ellipses that are 4 apart on the x axis are 1 apart on the y axis. A lap takes the time 2 pi.
  const auto flat = [](const Point& p) { return Point{4 * (16 - p[1]), (p[0] - 16) / 4, 0}; };
  const Streamlines lines = evenly({sheet, flat}, 2.2, options, {{30, 16, 0}, {26, 16, 0}});
  const Line open = line_of(lines, 1);
  CHECK(open.summary.forward == Reason::too_close);
  CHECK(open.summary.backward == Reason::too_close);
  CHECK(open.points.front()[1] < 15);
  CHECK(open.points.back()[1] > 17);
  const double seed_arc = length_of(std::span(open.points).first(open.summary.seed_place + 1));
  for (std::size_t i = 0; i < open.points.size(); ++i) {
    const Point& p = open.points[i];
    const auto value = [&](const char* name) {
      return value_at(lines, name, lines.offsets()[1] + i)[0];
    };
    const double arc = length_of(std::span(open.points).first(i + 1)) - seed_arc;
    CHECK(value("time") == Approx(std::atan2(4 * (p[1] - 16), p[0] - 16)).epsilon(0.01));
    CHECK(value("arc_length") == Approx(arc).epsilon(0.01));
    CHECK(value("speed") == Approx(distance(flat(p), {})).epsilon(0.01));
  }
}

TEST_CASE("the spacing is in cells on a rectilinear grid, and holds across a periodic seam") {
  if (is_too_slow()) return;
  // Cells grow from 1 to 4 wide, so the one at the seam is 2.5 wide and the period 42.5.
  std::vector<double> xs{0};
  for (int i = 0; i < 16; ++i) xs.push_back(xs.back() + 1 + 0.2 * i);
  const Grid grid{.shape = {17, 17, 1}, .coordinates = {xs, xs, {}}};
  xs.push_back(42.5);
  const auto index = [&](double x) {
    const auto after = std::upper_bound(xs.begin() + 1, xs.end() - 1, x);
    return static_cast<double>(after - xs.begin()) + (x - after[0]) / (after[0] - after[-1]);
  };
  const auto to_cells = [&](const Point& p) {
    const double laps = std::floor(p[0] / 42.5);
    return Point{17 * laps + index(p[0] - 42.5 * laps), index(p[1]), 0};
  };
  const Streamlines lines =
      evenly({grid, constant({1, 0.15, 0})}, 1.5, {.periodic = {Periodic::distinct}});
  CHECK(length_of(lines.world_line(0)) > 3 * 42.5);
  std::vector<Polyline> dots = dotted(lines, 0.1, to_cells);
  // Each dot goes into the box, and has an image a period on.
  for (Polyline& line : dots) {
    for (Point& p : line) p[0] -= 17 * std::floor(p[0] / 17);
    for (const Point& p : Polyline(line)) line.push_back({p[0] + 17, p[1], 0});
  }
  check_spacing(dots, {.shape = {18, 17, 1}, .origin = {8, 0, 0}}, 1.5);
}

TEST_CASE("the spacing holds on a periodic axis of only a few spacings") {
  if (is_too_slow()) return;
  for (const std::size_t period : {4U, 6U, 9U}) {
    const auto width = static_cast<double>(period);
    const auto waves = [&](const Point& p) {
      return Point{std::sin(p[1] / 3), 1 + 0.7 * std::cos(2 * std::numbers::pi * p[0] / width), 0};
    };
    std::vector<Polyline> dots = dotted(
        evenly({Grid{.shape = {period, 33, 1}}, waves}, 2, {.periodic = {Periodic::distinct}}),
        0.1);
    for (Polyline& line : dots) {
      for (Point& p : line) p[0] -= width * std::floor(p[0] / width);
      for (const Point& p : Polyline(line)) line.push_back({p[0] + width, p[1], 0});
    }
    REQUIRE(dots.size() > 1);
    check_spacing(dots, {.shape = {period + 1, 33, 1}, .origin = {width / 2, 0, 0}}, 2);
  }
}

TEST_CASE("islands in a calm or a mask are filled too") {
  if (is_too_slow()) return;
  for (const double between : {0.0, std::nan("")}) {
    const auto islands = [&](const Point& p) {
      const bool flows = (p[0] <= 10 || p[0] >= 22) && (p[1] <= 10 || p[1] >= 22);
      return flows ? Point{1, 0.3, 0} : Point{between, between, 0};
    };
    const auto lines = dotted(evenly({sheet, islands}, 2), 0.1);
    for (const Point& corner : {Point{0, 0, 0}, Point{22, 0, 0}, Point{0, 22, 0}, Point{22, 22, 0}})
      check_spacing(lines, {.shape = {11, 11, 1}, .origin = corner}, 2);
  }
}

TEST_CASE("evenly spaced lines stay within bounds and limits, and fill the bounds") {
  if (is_too_slow()) return;
  const Streamlines lines = evenly(
      {sheet, eddies}, 1, {.max_length = 3, .bounds = Box{{20, -HUGE_VAL, -1}, {30, 10, 1}}});
  check_spacing(dotted(lines, 0.1), {.shape = {11, 11, 1}, .origin = {20, 0, 0}}, 1);
  CHECK(std::ranges::all_of(lines.world_points(), [](const Point& p) {
    return p[0] > 19.999 && p[0] < 30.001 && p[1] < 10.001;
  }));
  for (std::size_t i = 0; i < lines.size(); ++i) CHECK(length_of(lines.world_line(i)) < 6.001);
}

TEST_CASE(
    "evenly spaced lines do not depend on batches or threads, or on keeping just their ends") {
  if (is_too_slow()) return;
  const Grid grid{.shape = {13, 13, 13}};
  Tracer tracer(device(), {grid, [](const Point& p) {
                             return p[0] == 6 ? Point{NAN, 0, 0} : swirl(p);
                           }});
  const Streamlines lines = trace_evenly(tracer, 3);
  REQUIRE(lines.size() > 20);
  for (const detail::evenly::Batching batching :
       {detail::evenly::Batching{1, false}, {7, true}, {4096, false}, {4096, true}})
    CHECK(identical(lines, detail::evenly::trace_in_batches(tracer, 3, {}, {}, batching)));

  const Streamlines ends = trace_evenly(tracer, 3, {}, {.ends_only = true});
  REQUIRE(ends.size() == lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    CHECK(ends.world_line(i) == Polyline{lines.world_line(i).front(), lines.world_line(i).back()});
    CHECK(ends.summaries()[i].steps == lines.summaries()[i].steps);
  }
}

TEST_CASE("long lines and loops do not depend on batches or threads either") {
  if (is_too_slow()) return;
  // Many of these lines outlast their first trace.
  Tracer tracer(device(), {sheet, [](const Point& p) {
                             return Point{std::sin(p[1] / 6), std::cos(p[0] / 5), 0};
                           }});
  const TraceOptions options{.step = 0.2};
  const Streamlines lines = detail::evenly::trace_in_batches(tracer, 0.25, {}, options, {3, false});
  CHECK(count_ends(lines, Reason::closed_loop) > 0);
  CHECK(least_distance(dotted(lines, 0.05)) > 0.499 * 0.25);
  CHECK(identical(lines, detail::evenly::trace_in_batches(tracer, 0.25, {}, options, {512, true})));
}

TEST_CASE("filling a grid reports its progress, says each thing once, and can be cancelled") {
  const VectorField field(Grid{.shape = {4, 7, 1}}, constant({1, 0, 0.1}));
  std::vector<double> parts;
  std::vector<std::string> notes;
  TraceOptions options{.on_note = [&](const std::string& note) { notes.push_back(note); },
                       .on_progress = [&](double part) { parts.push_back(part); }};
  evenly(field, 2, options, {{1, 1, 0}, {1, 1.5, 0}, {99, 0, 0}, {NAN, 0, 0}});
  CHECK(parts.size() > 2);
  CHECK(std::ranges::is_sorted(parts));
  CHECK(parts.back() == 1);
  CHECK(notes.back().starts_with("3 of the 4 first seeds gave no line"));
  std::ranges::sort(notes);
  CHECK(std::ranges::adjacent_find(notes) == notes.end());

  CHECK(evenly({field.grid(), constant({})}, 2, options).size() == 0);
  CHECK(notes.back().starts_with("no line"));

  parts.clear();
  options.is_cancelled = [&] { return parts.size() == 2; };
  CHECK_THROWS_AS(evenly(field, 2, options), Cancelled);
}

TEST_CASE("a spacing that cannot be is refused") {
  Tracer tracer(device(), {cube, rotation()});
  for (const double spacing : {0.0, -1.0, std::nan(""), HUGE_VAL, 1e300, 1e-300, 0.01})
    check_refusal([&] { trace_evenly(tracer, spacing); }, {"spacing", "cells"});

  check_refusal([&] { trace_evenly(tracer, 2, {}, {.step = -1}); }, {"`step` is -1"});
}
