#include <cmath>

#include "field/storage.hpp"
#include "trace/flows.hpp"
#include "trace/meshes.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

using ChangingFlow = std::function<Point(const Point&, double)>;

const Grid channel{.shape = {41, 9, 9}, .origin = {-20, -4, -4}};
constexpr Point zero{0, 0, 0};

template <class Cells>
FieldSeries series_on(const Cells& cells, const std::vector<double>& times,
                      const ChangingFlow& flow) {
  return {times, [=](std::size_t i) {
            return VectorField(cells, [&](const Point& p) { return flow(p, times[i]); });
          }};
}

std::vector<double> even_times(double first, double step, std::size_t count) {
  std::vector<double> times;
  for (std::size_t i = 0; i < count; ++i) times.push_back(first + step * static_cast<double>(i));
  return times;
}

Point speeding_up(const Point& /*p*/, double t) { return {t, 0, 0}; }
Point drifting(const Point& /*p*/, double /*t*/) { return {1, 0, 0}; }

/// A rotation about the z axis at the rate t / 2, which turns by t * t / 4 in all.
Point spinning_up(const Point& p, double t) { return {-p[1] * t / 2, p[0] * t / 2, 0}; }

const Grid disc{.shape = {33, 33, 3}, .origin = {-16, -16, -1}};

Mesh jittered_disc(Cells kind) {
  const Shape shape{9, 9, 3};
  const Placement place = [jitter = jittered(shape, 0.2)](const Point& index) {
    const Point p = jitter(index);
    return Point{4 * p[0] - 16, 4 * p[1] - 16, p[2] - 1};
  };
  return TestMesh(shape, place, kind).mesh();
}

void check_spin(Tracer& tracer, TraceOptions options) {
  options.attributes = {"time", "speed", "arc_length"};
  const Point seed{10, 0, 0};
  const Streamlines lines = tracer.trace({&seed, 1}, options);
  CHECK(lines.summaries()[0].forward == Reason::max_time);
  const std::vector<Point> points = lines.world_points();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double t = value_at(lines, "time", i)[0];
    CHECK(distance(points[i], {10 * std::cos(t * t / 4), 10 * std::sin(t * t / 4), 0}) < 2e-3);
    CHECK(value_at(lines, "speed", i)[0] == Approx(5 * t).epsilon(1e-3));
    CHECK(value_at(lines, "arc_length", i)[0] == Approx(2.5 * t * t).epsilon(1e-3));
  }
  CHECK(last_value(lines, "time")[0] == Approx(4));
}

}  // namespace

TEST_CASE("pathlines run forward and backward through uneven snapshots") {
  const FieldSeries series = series_on(channel, {0, 1, 4}, speeding_up);
  Tracer tracer = tracer_for(detail::FieldAccess::first(series), each_schedule());
  Line line = trace_one(tracer, zero, {.direction = Direction::backward, .start_time = 2.5});
  CHECK(line.points.back()[0] == Approx(-3.125));
  CHECK(line.summary.backward == Reason::max_time);

  // The flow is still at first.
  line = trace_one(tracer, zero, {});
  CHECK(line.points.back()[0] == Approx(8));
  CHECK(line.summary.forward == Reason::max_time);
  CHECK(line.summary.backward == Reason::not_traced);
  for (std::size_t i = 1; i < line.points.size(); ++i)
    CHECK(distance(line.points[i - 1], line.points[i]) < 1.001);

  line = trace_one(tracer, zero, {.start_time = 2});
  CHECK(line.points.front()[0] == Approx(-2));
  CHECK(line.points[line.summary.seed_place][0] == Approx(0));
  CHECK(line.points.back()[0] == Approx(6));

  line = trace_one(tracer, {15, 0, 0}, {});
  CHECK(line.points.back()[0] == Approx(20));
  CHECK(line.summary.forward == Reason::left_domain);
  CHECK(trace_one(tracer, zero, {.max_length = 3}).points.back()[0] == Approx(3));
  CHECK(trace_one(tracer, zero, {.max_time = 3}).points.back()[0] == Approx(4.5));
  CHECK(trace_one(tracer, zero, {.max_steps = 5}).points.size() == 6);
}

TEST_CASE("seeds are released again and again, or each at its own time") {
  Tracer tracer(device(), series_on(channel, {0, 1.5, 3, 5}, drifting));
  const auto moves = [&](std::span<const Point> seeds, TraceOptions options) {
    options.direction = Direction::forward;
    options.attributes = {"time", "release_time"};
    const Streamlines lines = tracer.trace(seeds, options);
    std::vector<double> all;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::vector<Point> points = lines.world_line(i);
      CHECK(points.front()[0] == Approx(0));
      CHECK(value_at(lines, "time", lines.offsets()[i + 1] - 1)[0] == Approx(points.back()[0]));
      all.insert(all.end(), {value_at(lines, "release_time", lines.offsets()[i])[0],
                             std::round(1e4 * points.back()[0]) / 1e4});
    }
    return all;
  };
  const std::vector<Point> three(3, zero);
  CHECK(moves({&zero, 1}, {.max_time = 3, .release_every = 1}) ==
        std::vector{0., 3., 1., 2., 2., 1.});
  CHECK(moves(three, {.end_time = 3, .release_times = {2, 0, 3}}) ==
        std::vector{2., 1., 0., 3., 3., 0.});
  CHECK(moves(three, {.max_time = 2, .release_times = {0, 1.5, 4}}) ==
        std::vector{0., 2., 1.5, 2., 4., 1.});

  check_refusal([&] { tracer.trace(three, {.release_times = {0, 1, 6}}); }, {"seed 2", "0 to 5"});
  check_refusal([&] { tracer.trace(three, {.release_times = {0}}); }, {"1 times for 3 seeds"});
  check_refusal([&] { tracer.trace(three, {.start_time = -1}); }, {"start_time", "0 to 5"});
  check_refusal([&] { trace_evenly(tracer, 2); }, {"pathlines cross"});
  Heard heard;
  tracer.trace(three, heard.listening({.max_time = 6}));
  CHECK(heard.text.find("series_ends") != std::string::npos);
}

TEST_CASE("times far from 0 keep their digits") {
  Tracer tracer(device(), series_on(channel, even_times(1e9, 0.2, 51), drifting));
  for (const TraceOptions& options : {TraceOptions{.attributes = {"time"}},
                                      TraceOptions{.attributes = {"time"}, .record_every = 0.2},
                                      TraceOptions{.time_step = 0.2, .attributes = {"time"}}}) {
    const Streamlines lines = tracer.trace({&zero, 1}, options);
    REQUIRE(lines.points().size() == 51);
    for (std::size_t i = 0; i < 51; ++i) {
      CHECK(value_at(lines, "time", i)[0] == Approx(0.2 * static_cast<double>(i)));
      CHECK(lines.world_points()[i][0] == Approx(0.2 * static_cast<double>(i)));
    }
  }
}

TEST_CASE("a streakline has a seed's particles at the end, the newest first") {
  const auto swaying = [](const Point&, double t) { return Point{1, std::cos(t), 0}; };
  Tracer tracer(device(), series_on(channel, even_times(0, 0.05, 121), swaying));
  const std::array<Point, 3> seeds{{zero, {99, 0, 0}, {17.2, 0, 0}}};
  const Streamlines lines =
      tracer.trace(seeds, {.attributes = {"time"}, .release_every = 0.5, .streaklines = true});
  REQUIRE(lines.line(0).size() == 13);
  for (std::size_t i = 0; i < 13; ++i) {
    const double age = 0.5 * static_cast<double>(i);
    CHECK(distance(lines.world_line(0)[i], {age, std::sin(6) - std::sin(6 - age), 0}) < 1e-3);
    CHECK(value_at(lines, "time", i)[0] == Approx(age));
  }
  CHECK(lines.line(1).empty());
  // Only the particles that are younger than 2.8 are still inside.
  CHECK(lines.line(2).size() == 6);
  CHECK(lines.summaries()[2].forward == Reason::left_domain);
}

TEST_CASE("pathlines and their attributes are right on every geometry") {
  const std::vector<double> times{0, 0.7, 3, 4};
  Tracer tracer(device(), series_on(disc, times, spinning_up));
  check_spin(tracer, {});
  check_spin(tracer, {.max_step = 0.5});
  check_spin(tracer, {.time_step = 0.05});
  check_spin(tracer, {.ends_only = true});
  check_spin(tracer, {.record_every = 0.3});
  const Point seed{10, 0, 0};
  CHECK(tracer.trace({&seed, 1}, {.record_every = 0.3}).points().size() == 15);

  Grid uneven = disc;
  for (int i = 0; i < 33; ++i) uneven.coordinates[0].push_back(i + 0.4 * std::sin(i));
  tracer.set_series(series_on(uneven, times, spinning_up));
  check_spin(tracer, {});
  tracer.set_series(series_on(jittered_disc(Cells::mixed), times, spinning_up));
  check_spin(tracer, {});
}

TEST_CASE("an array is sampled at each point's own time") {
  const VectorField flow(channel, constant({1, 0, 0}));
  const auto with_heat = [&](float heat) {
    return flow.with_array("heat", std::vector<float>(std::size_t{41} * 9 * 9, heat));
  };
  Tracer tracer(device(), FieldSeries({0, 2, 8}, {with_heat(0), with_heat(20), with_heat(80)}));
  const Streamlines lines = tracer.trace({&zero, 1}, {.attributes = {"heat"}});
  for (std::size_t i = 0; i < lines.points().size(); ++i)
    CHECK(value_at(lines, "heat", i)[0] == Approx(10 * lines.world_points()[i][0]).epsilon(1e-4));

  DeviceStreamlines on_device;
  tracer.trace_into(on_device, {&zero, 1}, {.attributes = {"heat"}});
  CHECK(on_device.attributes[0].read()[on_device.point_count - 1] == Approx(80));

  tracer.set_series({{0, 2}, {with_heat(0), flow}});
  check_refusal(
      [&] {
        tracer.trace({&zero, 1}, {.attributes = {"heat"}});
      },
      {"snapshot 1", "heat"});
}

TEST_CASE("a pathline ends at a mask that appears, and never passes a wall") {
  const auto drying = [](const Point& p, double t) {
    return Point{t > 3 && p[0] == 9 ? NAN : 2.0, 0, 0};
  };
  Tracer tracer(device(), series_on(channel, {0, 2, 4, 8}, drying));
  Line line = trace_one(tracer, zero, {});
  CHECK(line.points.back()[0] == Approx(8));
  CHECK(line.summary.forward == Reason::invalid_value);

  const auto walled = [](const Point& p, double t) { return Point{p[0] == 9 ? 0 : 5 * t, 0, 0}; };
  tracer.set_series(series_on(channel, {0, 8}, walled));
  line = trace_one(tracer, zero, {});
  CHECK(line.points.back()[0] == Approx(9).epsilon(1e-6));
  CHECK(line.summary.forward == Reason::max_time);
}

TEST_CASE("a pushed series and any share of the seeds give the same lines") {
  const std::vector<double> times{0, 0.7, 1.5, 2, 3, 4};
  const FieldSeries series = series_on(disc, times, spinning_up);
  const std::vector<Point> seeds = random_seeds(disc, 1500);
  const TraceOptions options{.attributes = {"time"}};
  Tracer tracer(device(), series);
  const Streamlines whole = tracer.trace(seeds, options);
  CHECK(tracer.trace({&seeds[7], 1}, options).world_line(0) == whole.world_line(7));

  LiveTrace live(device(), seeds, options);
  std::vector<float> buffer(std::size_t{3} * 33 * 33 * 3);
  for (std::size_t i = 0; i < times.size(); ++i) {
    std::ranges::copy(numbers_of<float>(series.snapshot(i)), buffer.begin());
    live.push(times[i], VectorField::view(disc, std::span<const float>(buffer)));
  }
  check_refusal([&] { live.push(1, series.snapshot(0)); }, {"must rise"});
  CHECK(identical(live.finish(), whole));
  check_refusal([&] { live.finish(); }, {"finished"});

  LiveTrace abandoned(device(), seeds, options);
  for (std::size_t i = 0; i < 3; ++i) abandoned.push(times[i], series.snapshot(i));
}

TEST_CASE("only a few snapshots are alive at once, and only those that lines reach are read") {
  std::vector<std::weak_ptr<int>> made;
  std::size_t most_alive = 0;
  const FieldSeries series(even_times(0, 0.1, 60), [&](std::size_t) {
    // A mesh's memory lives as long as any field on it.
    const auto owner = std::make_shared<int>();
    made.push_back(owner);
    most_alive = std::max(most_alive, made.size() - static_cast<std::size_t>(std::ranges::count_if(
                                                        made, &std::weak_ptr<int>::expired)));
    static const TestMesh cells({9, 3, 3}, scaled_by(1, {-1, -1, -1}), Cells::mixed);
    MeshBlock block = cells.block();
    block.owner = std::make_shared<std::pair<std::shared_ptr<const void>, std::shared_ptr<int>>>(
        block.owner, owner);
    return VectorField(Mesh::view({block}), constant({1, 0, 0}));
  });
  Tracer tracer(device(), series);
  const Streamlines lines = tracer.trace({&zero, 1}, {.attributes = {"speed"}, .max_time = 4});
  CHECK(lines.world_points().back()[0] == Approx(4).epsilon(1e-4));
  CHECK(made.size() == 41);
  CHECK(most_alive <= 4);
}

TEST_CASE("a series whose cells move, or whose snapshot fails, is refused by name") {
  const VectorField first(channel, constant({1, 0, 0}));
  Grid moved = channel;
  moved.origin[0] += 0.5;
  Tracer tracer(device(),
                FieldSeries({0, 1, 2}, {first, first, VectorField(moved, constant({1, 0, 0}))}));
  check_refusal([&] { tracer.trace({&zero, 1}); }, {"snapshot 2", "moving"});
  tracer.set_series({{0, 1, 2, 3}, [&](std::size_t i) {
                       if (i == 3) throw InputError("it is cut short");
                       return VectorField(first);
                     }});
  check_refusal([&] { tracer.trace({&zero, 1}); }, {"snapshot 3", "cut short"});
  CHECK(trace_one(tracer, zero, {.max_time = 2}).points.back()[0] == Approx(2));
  check_refusal([&] { FieldSeries({0, 0}, {first, first}); }, {"snapshot 1", "must rise"});
  tracer.set_field(first);
  check_refusal([&] { tracer.trace({&zero, 1}, {.start_time = 0}); }, {"start_time", "series"});
}

TEST_CASE("a streamline ends after its time") {
  Tracer tracer(device(), VectorField(cube, rotation()));
  const Streamlines lines = tracer.trace({&on_circle, 1}, {.attributes = {"time"}, .max_time = 20});
  CHECK(lines.summaries()[0].forward == Reason::max_time);
  CHECK(distance(lines.world_points().back(), turned_by(20)) < 2e-3);
  CHECK(distance(lines.world_points().front(), turned_by(-20)) < 2e-3);
  CHECK(last_value(lines, "time")[0] == Approx(20).epsilon(1e-6));
}

TEST_CASE("the FTLE of a shear and of a strain are as in theory") {
  const Grid plane{.shape = {11, 401, 1}, .origin = {-5, 0, 0}, .spacing = {1, 0.0025, 1}};
  const auto shear = [](const Point& p, double) { return Point{p[1] * p[1], 0, 0}; };
  Tracer tracer(device(), series_on(plane, {0, 1, 3}, shear));
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    const FtleField ftle = trace_ftle(tracer, {10, 20, 1}, {.direction = direction, .max_time = 2});
    std::size_t lost = 0;
    for (std::size_t i = 0; i < ftle.values.size(); ++i) {
      const auto [x, y, z] = lattice_seeds(plane, {10, 20, 1})[i];
      if (std::abs(x + (direction == Direction::forward ? 2 : -2) * y * y) > 5) {
        CHECK(std::isnan(ftle.values[i]));
        ++lost;
      } else {
        CHECK(std::abs(ftle.values[i] - std::asinh(2 * y) / 2) < 1e-3);
      }
    }
    CHECK(ftle.lost == lost);
  }

  const Grid box{.shape = {9, 9, 9}, .origin = {-4, -4, -4}};
  // The strain's rates are -1, -2 and -3, along turned axes.
  tracer.set_field({box, [](const Point& p) {
                      return Point{-1.5 * p[0] + 0.5 * p[1], 0.5 * p[0] - 1.5 * p[1], -3 * p[2]};
                    }});
  for (const float value : trace_ftle(tracer, {4, 5, 3}, {.max_time = 0.5}).values)
    CHECK(value == Approx(-1).epsilon(2e-3));
  check_refusal([&] { trace_ftle(tracer, {4, 4, 4}); }, {"max_time"});
}
