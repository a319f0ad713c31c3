// A field in blocks gives the lines of the whole field, bit for bit.

#include <atomic>
#include <cmath>

#include "field/storage.hpp"
#include "trace/flows.hpp"
#include "trace/tracer_access.hpp"

using namespace clabi;
using namespace clabi::testing;
using detail::Region;

namespace {

/// A field that passes for one in a file, and counts the vectors that are read.
struct FiledFlow : detail::RegionReader {
  FiledFlow(Grid on, Flow of) : grid(std::move(on)), flow(std::move(of)) {}

  double read(const Region& region, double unit, std::span<float> out) const override {
    if (fails) throw InputError("the file is gone");
    vectors_read += region.size();
    double largest = 0;
    for (std::size_t i = 0; i < region.size(); ++i) {
      Point index{};
      for (std::size_t axis = 0, rest = i; axis < 3; rest /= region.count[axis++])
        index[axis] = static_cast<double>(region.first[axis] + rest % region.count[axis]);
      const Point vector = flow(grid.position(index));
      for (std::size_t c = 0; c < 3; ++c) out[3 * i + c] = static_cast<float>(vector[c] / unit);
      largest = std::max(largest, detail::largest_finite(vector));
    }
    return largest;
  }
  bool is_in_file() const override { return true; }
  detail::AxisSequence order() const override { return {1, 2, 0}; }

  Grid grid;
  Flow flow;
  mutable std::atomic<std::size_t> vectors_read = 0;
  bool fails = false;
};

VectorField field_of(const std::shared_ptr<FiledFlow>& file) {
  return detail::FieldAccess::make(file->grid, Centering::points, file);
}

VectorField filed(const Grid& grid, const Flow& flow) {
  return field_of(std::make_shared<FiledFlow>(grid, flow));
}

/// About a tenth of the cube's vectors.
constexpr DeviceLimits tight{.memory = 80'000};

std::vector<Point> seeds_in(const Grid& grid) {
  std::vector<Point> seeds = random_seeds(grid, runs_on("Oclgrind") ? 6 : 150);
  seeds.insert(seeds.end(), {grid.position({8, 8, 0}), grid.position({20, 4, 0}), {-50, 0, 0}});
  return seeds;
}

/// With a ball of invalid values, and single ones strewn about.
Point pitted(const Point& p) {
  const bool is_pit = std::lround(7 * p[0] + 11 * p[1] + 29 * p[2]) % 151 == 0;
  return is_pit || distance(p, {23, 4, 0}) < 2.5 ? Point{NAN, 0, 0} : swirl(p);
}

void check_same(const VectorField& whole, const VectorField& cut, const detail::Schedule& schedule,
                const TraceOptions& options, const DeviceLimits& limits = tight) {
  const std::vector<Point> seeds = seeds_in(whole.grid());
  const Streamlines expected = tracer_for(whole, schedule).trace(seeds, options);
  REQUIRE(expected.points().size() > seeds.size());
  Tracer tracer = tracer_for(cut, schedule, limits);
  REQUIRE(detail::TracerAccess::batches(tracer).geometry().facts().is_paged);
  CHECK(identical(tracer.trace(seeds, options), expected));
}

std::vector<float> heights(const VectorField& field, Centering centering) {
  std::vector<float> values(detail::sample_count(field.grid(), centering));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<float>(i));
  return values;
}

}  // namespace

TEST_CASE("adaptive lines and their attributes are the same in blocks") {
  const detail::Schedule schedule = each_schedule();
  const TraceOptions options{.max_length = 25, .attributes = {"vorticity", "speed", "a", "b"}};
  const auto with_arrays = [](const VectorField& field) {
    return field.with_array("a", heights(field, Centering::points))
        .with_array("b", heights(field, Centering::cells), 1, Centering::cells);
  };
  // A field in a file is traced as if it had invalid values, whether or not it does.
  for (const Flow& flow : {Flow(swirl), Flow(pitted)}) {
    check_same(with_arrays({cube, flow}), with_arrays(filed(cube, flow)), schedule, options);
  }
}

TEST_CASE("steps that span cells are the same in blocks, and need only the blocks near them") {
  if (runs_on("Oclgrind")) return skip("each kind of kernel takes long on Oclgrind");
  const detail::Schedule schedule = each_schedule();
  const Grid grid{.shape = {110, 35, 18}};
  const auto flow = [](const Point& p) {
    if (distance(p, {70, 9, 4}) < 3) return Point{NAN, 0, 0};
    return Point{2 + std::sin(p[1] / 20), std::cos(p[0] / 23), std::sin(p[0] / 30) / 4};
  };
  check_same({grid, flow}, filed(grid, flow), schedule, {}, {.memory = 300'000});

  const auto file = std::make_shared<FiledFlow>(Grid{.shape = {1200, 1200, 1200}}, rotation());
  Tracer tracer = tracer_for(field_of(file), schedule, {.memory = 50'000'000});
  const Line line = trace_one(tracer, {600.5, 600.5, 600}, forward({.max_length = 100}));
  CHECK(line.points.size() < 110);
  CHECK(file->vectors_read < 5'000'000);
}

TEST_CASE("fixed steps are the same in blocks, among invalid values or not") {
  const detail::Schedule schedule = each_schedule();
  for (const Flow& flow : {Flow(swirl), Flow(pitted)})
    check_same({cube, flow}, filed(cube, flow), schedule, {.step = 0.5, .max_length = 25});
}

TEST_CASE("steps that jump whole blocks are the same in blocks") {
  if (runs_on("Oclgrind")) return skip("each kind of kernel takes long on Oclgrind");
  const auto slow_turn = [](const Point& p) { return Point{16 - p[1], p[0] - 16, 3}; };
  check_same({cube, slow_turn}, filed(cube, slow_turn), each_schedule(),
             {.integrator = Integrator::rk45, .step = 7, .ends_only = true});
}

TEST_CASE("periodic, uneven and mirrored grids, loops and times are the same in blocks") {
  if (runs_on("Oclgrind")) return skip("each kind of kernel takes long on Oclgrind");
  const detail::Schedule schedule = each_schedule();
  Grid grid = cube;
  for (std::size_t i = 0; i < 33; ++i) {
    const auto place = static_cast<double>(i);
    grid.coordinates[0].push_back(place + 0.45 * std::sin(place));
    grid.coordinates[1].push_back(32 - place * place / 32);
  }
  TraceOptions options{.max_length = 90,
                       .periodic = {Periodic::distinct, Periodic::no, Periodic::repeated},
                       .stop_at_loops = true,
                       .attributes = {"time", "velocity"}};
  for (const Flow& flow : {Flow(swirl), rotation()}) {
    for (const Centering centering : {Centering::points, Centering::cells}) {
      const VectorField field(grid, flow, centering);
      check_same(field, field, schedule, options);
    }
  }
  grid.shape[2] = 1;
  check_same({grid, swirl}, {grid, swirl}, schedule, options, {.memory = 8000});
}

TEST_CASE("points that spill to the host give the same lines") {
  if (runs_on("Oclgrind")) return skip("lines this long take minutes on Oclgrind");
  detail::Schedule schedule = detail::Schedule::cached_cells(device().info());
  const auto check_spilled = [&](const Flow& flow, const TraceOptions& options) {
    const VectorField field(cube, flow);
    const std::vector<Point> seeds = seeds_in(cube);
    const Streamlines expected = tracer_for(field, schedule).trace(seeds, options);
    detail::Schedule cramped = schedule;
    cramped.most_batch_bytes = 250'000;
    Tracer tracer = tracer_for(field, cramped, tight);
    CHECK(identical(tracer.trace(seeds, options), expected));
    CHECK(detail::TracerAccess::batches(tracer).spilled_bytes() > 0);

    cramped.spill_bytes = 10'000;
    CHECK(identical(tracer_for(field, cramped, tight).trace(seeds, options), expected));
  };
  check_spilled(pitted, {.step = 0.5, .max_length = 25});
  check_spilled(rotation(), {.stop_at_loops = true, .attributes = {"time", "velocity"}});
}

TEST_CASE("a grid of 2^33 vectors is read only where lines go") {
  const Grid vast{.shape = {2048, 2048, 2048}};
  const Point axis{2000, 2000, 0};
  const auto file = std::make_shared<FiledFlow>(vast, rotation(axis));
  Tracer tracer(device(), field_of(file), {.memory = 64 << 20});
  const Line line = trace_one(tracer, {2020, 2000, 2040}, forward({.step = 0.5, .max_length = 40}));
  CHECK(distance(line.points.back(), {2000 + 20 * std::cos(2), 2000 + 20 * std::sin(2), 2040}) <
        1e-3);
  CHECK(file->vectors_read < 1'000'000);
}

TEST_CASE("vectors far larger or smaller than the first that were seen still give their lines") {
  const detail::Schedule schedule = each_schedule();
  for (const double size : {1e-70, 1e-12, 1e15, 1e70}) {
    // The rows that are looked at first miss this corner.
    const Flow flow = [&](const Point& p) { return Point{p[1] < 2 && p[2] < 2 ? size : 0, 0, 0}; };
    Tracer tracer = tracer_for(filed(cube, flow), schedule, tight);
    const Line line = trace_one(tracer, {3, 0.5, 0.5}, forward({.min_speed = size / 2}));
    CHECK(line.points.back() == Point{32, 0.5, 0.5});
  }
}

TEST_CASE("a tracer outlives a failed read, and refuses a limit that holds no step") {
  const detail::Schedule schedule = each_schedule();
  const auto file = std::make_shared<FiledFlow>(cube, swirl);
  // Too many blocks for the device to keep from one trace to the next.
  const std::vector<Point> seeds = lattice_seeds(cube, {4, 4, 4});
  const TraceOptions options{.max_length = 5};
  Tracer tracer = tracer_for(field_of(file), schedule, tight);
  const Streamlines before = tracer.trace(seeds, options);
  file->fails = true;
  check_refusal<InputError>([&] { tracer.trace(seeds, options); }, {"the file is gone"});
  file->fails = false;
  CHECK(identical(tracer.trace(seeds, options), before));
  check_refusal<InputError>(
      [&] {
        tracer_for({cube, swirl}, schedule, {.memory = 1000});
      },
      {"memory limit", "raise it"});
}

TEST_CASE("a line in blocks explains itself as in the whole field") {
  if (runs_on("Oclgrind")) return skip("each kind of kernel takes long on Oclgrind");
  const VectorField field(cube, swirl);
  const auto story = Tracer(device(), field).explain(on_circle);
  REQUIRE(story.size() > 20);
  CHECK(Tracer(device(), field, tight).explain(on_circle) == story);
}
