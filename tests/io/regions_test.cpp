// Raw binary stands for every format here. tests/tools/readers has the others.

#include <atomic>
#include <chrono>
#include <fstream>

#include "clabi/io.hpp"
#include "io/compare_regions.hpp"
#include "io/regions/spilled_tiles.hpp"
#include "support/parallel.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

using Shape = std::array<std::size_t, 3>;

/// Component c of the vector at (i, j, k) is 3 (i + nx (j + ny k)) + c.
std::filesystem::path write_counting(const ScratchFolder& folder, const Shape& shape,
                                     AxisOrder order = AxisOrder::zyx) {
  const auto [nx, ny, nz] = shape;
  std::vector<float> numbers(3 * nx * ny * nz);
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    const std::size_t v = n / 3;
    const std::size_t transposed = v / nx / ny + nz * (v / nx % ny + ny * (v % nx));
    numbers[order == AxisOrder::zyx ? n : 3 * transposed + n % 3] = static_cast<float>(n);
  }
  return folder.write("counting.raw", {reinterpret_cast<const char*>(numbers.data()),
                                       numbers.size() * sizeof(float)});
}

const detail::RegionReader& reader_of(const VectorField& field) {
  REQUIRE(is_in_file(field));
  return *detail::FieldAccess::data(field).reader;
}

/// Has the numbers of write_counting plus `offset`, and counts those that it is asked for.
struct CountingTiles : detail::TileReader {
  CountingTiles(const Shape& shape, double first) : whole{{}, shape}, offset(first) {}

  void read(const detail::Region& box, const detail::TileSink& sink) const override {
    if (box.size() == 0) return;
    const auto [nx, ny, nz] = box.count;
    std::vector<double> numbers(3 * box.size());
    for (std::size_t n = 0; n < numbers.size(); ++n) {
      const std::size_t v = n / 3;
      const Shape at{box.first[0] + v % nx, box.first[1] + v / nx % ny, box.first[2] + v / nx / ny};
      numbers[n] = offset + static_cast<double>(3 * place_in(whole, at) + n % 3);
    }
    asked += box.size();
    sink({box, 3, {3, 3 * nx, 3 * nx * ny, 1}, std::span<const double>(numbers)});
  }

  detail::Region whole;
  double offset;
  mutable std::atomic<std::size_t> asked = 0;
};

std::vector<double> numbers_in(const detail::TileReader& tiles, const detail::Region& region) {
  std::vector<double> numbers(3 * region.size(), -1);
  tiles.read(region, [&](const detail::Tile& tile) {
    for_each_in_tile(tile, region, [&](std::size_t place, std::size_t c, double number) {
      numbers[3 * place + c] = number;
    });
  });
  return numbers;
}

}  // namespace

TEST_CASE("regions have the file's numbers, whichever axis runs fastest and on any thread") {
  // More than a tile, with rows both too far apart and close enough for one call.
  for (const Shape& shape : {Shape{301, 5, 37}, Shape{37, 3, 801}, Shape{25001, 2, 1}}) {
    for (const AxisOrder order : {AxisOrder::zyx, AxisOrder::xyz}) {
      const ScratchFolder folder;
      const auto path = write_counting(folder, shape, order);
      std::vector<float> expected(3 * shape[0] * shape[1] * shape[2]);
      for (std::size_t n = 0; n < expected.size(); ++n) expected[n] = static_cast<float>(n);

      ReadOptions options{.axis_order = order, .shape = shape};
      const VectorField whole = read_field(path, options);
      const auto held = detail::FieldAccess::data(whole).components.values.span();
      CHECK(std::ranges::equal(held.first(expected.size()), expected));

      options.memory_limit = 0;
      const VectorField field = read_field(path, options);
      const detail::RegionReader& reader = reader_of(field);
      std::array<std::string, 2> differences;
      detail::run_in_parallel(differences.size(), [&](std::size_t thread) {
        differences[thread] = first_difference(expected, 1, 3, shape, reader);
      });
      CHECK(differences[0] + differences[1] == "");
    }
  }
}

TEST_CASE("a region gives its own largest magnitude, before dividing by the unit") {
  const ScratchFolder folder;
  for (const AxisOrder order : {AxisOrder::zyx, AxisOrder::xyz}) {
    const VectorField field = read_field(
        write_counting(folder, {4, 5, 6}, order),
        {.axis_order = order, .shape = {{4, 5, 6}}, .vector_scale = -2, .memory_limit = 0});
    std::array<float, 6> two{};
    CHECK(reader_of(field).read({{1, 2, 3}, {2, 1, 1}}, 8, two) == 2 * 212);
    CHECK(two.back() == -2 * 212 / 8);
  }
}

TEST_CASE("a field stays in its file only above the limit") {
  const ScratchFolder folder;
  const auto path = write_counting(folder, {4, 5, 6});
  ReadOptions options{.shape = {{4, 5, 6}}};
  CHECK_FALSE(is_in_file(read_field(path, options)));
  options.memory_limit = 12 * 4 * 5 * 6;
  CHECK_FALSE(is_in_file(read_field(path, options)));
  options.arrays = {"array"};
  CHECK(is_in_file(read_field(path, options)));
}

TEST_CASE("vectors past the index 2^31 are found in a sparse file") {
  constexpr Shape shape{2048, 1024, 2049};
  constexpr std::size_t count = shape[0] * shape[1] * shape[2];
  const ScratchFolder folder;
  const auto path = folder.write("sparse.raw", "");
  std::filesystem::resize_file(path, 12 * count);
  const std::array<std::size_t, 3> planted{(std::size_t{1} << 31U) + 5, (std::size_t{1} << 32U) + 7,
                                           count - 1};
  {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    for (std::size_t n = 0; n < planted.size(); ++n) {
      const std::array<float, 3> vector{1, 2, static_cast<float>(n)};
      file.seekp(static_cast<std::streamoff>(12 * planted[n]));
      file.write(reinterpret_cast<const char*>(vector.data()), sizeof vector);
    }
  }
  const VectorField field = read_field(path, {.shape = shape, .memory_limit = 1000000});
  CHECK(field.at(5, 0, 1024) == Point{1, 2, 0});
  CHECK(field.at(7, 0, 2048) == Point{1, 2, 1});
  CHECK(field.at(2047, 1023, 2048) == Point{1, 2, 2});
  CHECK(field.at(7, 0, 0) == Point{0, 0, 0});

  const VectorField transposed = read_field(
      path, {.axis_order = AxisOrder::xyz, .shape = {{2049, 1024, 2048}}, .memory_limit = 0});
  std::vector<float> block(3 * 2 * 2 * 8);
  reader_of(transposed).read({{2047, 0, 0}, {2, 2, 8}}, 1, block);
  std::vector<float> expected(block.size());
  std::ranges::copy(std::array{1.0F, 2.0F, 1.0F}, &expected[3 * (1 + 2 * 2 * 7)]);
  CHECK(block == expected);
}

TEST_CASE("a file that changes under its field is an error, unless it is only replaced") {
  const ScratchFolder folder;
  const auto path = write_counting(folder, {4, 5, 6});
  const VectorField field = read_field(path, {.shape = {{4, 5, 6}}, .memory_limit = 0});
  const auto refuses = [&](std::size_t k) {
    check_refusal<SystemError>([&] { field.at(0, 0, k); }, {"counting.raw changed"});
  };
  SUBCASE("cut short") {
    std::filesystem::resize_file(path, 100);
    refuses(0);
    refuses(5);
  }
  SUBCASE("written to") {
    std::filesystem::last_write_time(
        path, std::filesystem::last_write_time(path) + std::chrono::milliseconds(10));
    refuses(0);
  }
  SUBCASE("replaced") {
    // Windows renames an open file, but not another over it.
    if (testing::runs_on_windows) std::filesystem::rename(path, folder.path() / "old");
    std::filesystem::rename(folder.write("other", "other"), path);
    CHECK(field.at(0, 0, 5) == Point{300, 301, 302});
  }
}

TEST_CASE("a chunk of any shape is unpacked once, however many blocks need it") {
  const Shape shape{61, 50, 41};
  const ScratchFolder folder;
  for (const Shape& chunk :
       {Shape{61, 50, 1}, Shape{1, 1, 41}, Shape{7, 9, 20}, Shape{99, 99, 99}}) {
    // The quarter rules out floats, and a folder that is missing rules out the temporary file.
    for (const auto& [offset, subfolder] :
         {std::pair{0.0, ""}, {1e9 + 0.25, ""}, {0.0, "missing"}}) {
      const ScopedVariable variable("TMPDIR", (folder.path() / subfolder).string());
      auto source = std::make_unique<CountingTiles>(shape, offset);
      const CountingTiles& counted = *source;
      const CountingTiles expected(shape, offset);
      const auto tiles = detail::spilled_tiles({std::move(source), shape, chunk, 3, offset == 0});
      std::atomic<std::size_t> wrong = 0;
      detail::run_in_parallel(2, [&](std::size_t /*thread*/) {
        for (std::size_t i = 0; i < 8; ++i) {
          const detail::Region block{{i % 2 * 28, i / 2 % 2 * 17, i / 4 * 8}, {33, 33, 33}};
          if (numbers_in(*tiles, block) != numbers_in(expected, block)) ++wrong;
        }
      });
      CHECK(wrong == 0);
      CHECK(counted.asked == (*subfolder == 0 ? counted.whole.size() : expected.asked.load()));
    }
  }
  CHECK(std::filesystem::is_empty(folder.path()));
}
