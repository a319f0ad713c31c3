// Vectors that stay in the application's memory, and vectors that change.

#include <cmath>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

const Grid brick{.shape = {19, 12, 7}, .spacing = {2, 2, 2}};

Streamlines lines_in(const VectorField& field, const TraceOptions& options = {.max_length = 9},
                     const DeviceLimits& limits = {}) {
  return Tracer(device(), field, limits).trace(random_seeds(field.grid(), 12), options);
}

}  // namespace

TEST_CASE("a view gives the lines of a copy, whatever its type and strides") {
  const VectorField copy(brick, swirl);
  const Streamlines expected = lines_in(copy);
  REQUIRE(expected.points().size() > 100);
  const std::vector<float> floats = numbers_of<float>(copy);
  const std::vector<double> doubles = numbers_of<double>(copy);
  CHECK(identical(lines_in(VectorField::view(brick, floats)), expected));
  CHECK(identical(lines_in(VectorField::view(brick, doubles)), expected));

  // Records with z fastest and y reversed, and the last component apart.
  struct Record {
    double u;
    int other;
    float v;
  };
  std::vector<Record> records(floats.size() / 3);
  std::vector<float> w(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i / 19 / 12 + 7 * (11 - i / 19 % 12 + 12 * (i % 19))] = {doubles[3 * i], 0,
                                                                     floats[3 * i + 1]};
    w[i] = floats[3 * i + 2];
  }
  constexpr std::ptrdiff_t size = sizeof(Record);
  const std::array<std::ptrdiff_t, 3> strides{size * 7 * 12, size * -7, size};
  const Record& first = records[77];
  const VectorField view = VectorField::view(
      brick, {ArrayView(&first.u, strides), ArrayView(&first.v, strides), ArrayView(w.data())});
  CHECK(view.at(3, 4, 5) == copy.at(3, 4, 5));
  CHECK(identical(lines_in(view), expected));

  const TraceOptions with_array{.max_length = 9, .attributes = {"w"}};
  CHECK(identical(lines_in(view.with_view("w", {ArrayView(&doubles[2], 24)}), with_array),
                  lines_in(copy.with_array("w", w), with_array)));
  check_refusal<InputError>([&] { VectorField::view(cube, floats); }, {"needs 107811 numbers"});
}

TEST_CASE("a view of doubles may pass a float's range, and keeps its owner") {
  auto owner = std::make_shared<double>(1e200);
  const std::weak_ptr<double> watch = owner;
  {
    Tracer tracer(device(), VectorField::view(brick, {ArrayView(owner.get(), 0), {}, {}},
                                              Centering::points, owner));
    owner = nullptr;
    CHECK(!watch.expired());
    const Line line = trace_one(tracer, {1, 2, 3}, forward({.min_speed = 0.9e200}));
    CHECK(line.points.back() == Point{36, 2, 3});
  }
  CHECK(watch.expired());
}

TEST_CASE("a tracer takes changed vectors, and another grid") {
  std::vector<float> xyz = numbers_of<float>({brick, constant({1, 0, 0})});
  const VectorField view = VectorField::view(brick, xyz);
  Tracer tracer(device(), view);
  const auto end = [&] { return trace_one(tracer, {1, 2, 3}, forward({})).points.back(); };
  CHECK(end() == Point{36, 2, 3});
  std::ranges::copy(numbers_of<float>({brick, constant({0, 1e20, 0})}), xyz.begin());
  tracer.set_field(view);
  CHECK(end() == Point{1, 22, 3});
  tracer.set_field({cube, constant({0, 0, 1})});
  CHECK(end() == Point{1, 2, 32});
  check_refusal<InputError>([&] { tracer.set_field({Grid{}, swirl}); }, {"single point"});
  CHECK(end() == Point{1, 2, 32});
}

TEST_CASE("vectors in a device's buffer give the lines of those on the host") {
  Grid mirrored_plane = brick;
  mirrored_plane.shape[2] = 1;
  mirrored_plane.spacing[1] = -2;
  Grid turned = brick;
  turned.direction = {{{0.6, -0.8, 0}, {0.8, 0.6, 0}, {0, 0, 1}}};
  const Queue queue(device());
  for (const Grid& grid : {brick, mirrored_plane, turned}) {
    for (const Flow& flow : {Flow(swirl), with_wall(swirl, 20)}) {
      const VectorField copy(grid, flow);
      const Buffer<float> buffer(device(), numbers_of<float>(copy));
      const VectorField view = view_buffer(queue, grid, buffer);
      CHECK(identical(lines_in(view), lines_in(copy)));
    }
  }
  const VectorField copy(cube, swirl);
  const Buffer<float> buffer(device(), numbers_of<float>(copy));
  CHECK(identical(lines_in(view_buffer(queue, cube, buffer), {.max_length = 9}, {.memory = 80'000}),
                  lines_in(copy)));
  check_refusal<InputError>(
      [&] {
        view_buffer(queue, {.shape = {99, 99, 99}}, buffer);
      },
      {"the buffer holds 107811"});
}
