// Lines that reach a file in batches.

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <algorithm>
#include <cmath>
#include <random>

#include "clabi/io/picture.hpp"
#include "field/lines/join_lines.hpp"
#include "io/lines/writers.hpp"
#include "io/picture/line_sample.hpp"
#include "support/testing.hpp"

namespace clabi {
namespace {

using Batches = std::vector<Streamlines>;

std::vector<std::string> line_file_names() {
  const testing::ScratchFolder folder;
  try {
    open_line_file(folder.path() / "l.npz");
    return {"l.vtp", "l.vtk", "l.csv", "l.npz"};
  } catch (const InputError& error) {
    MESSAGE("left out: ", error.what());
    return {"l.vtp", "l.vtk", "l.csv"};
  }
}

/// Lines of `lengths` points, each anywhere from 0 to `reach`, with a speed and a velocity.
Streamlines random_batch(const std::vector<std::size_t>& lengths, const Point& origin = {},
                         const LocalPoint& reach = {1, 1, 1}) {
  Streamlines lines;
  detail::LineData& data = detail::FieldAccess::recycle(lines);
  data.to_world.translation = origin;
  static std::minstd_rand random(1);
  const auto next = [] { return static_cast<float>(random() % 1000) / 999; };
  for (const std::size_t length : lengths) {
    for (LocalPoint& p : data.points.extend(length))
      p = {reach[0] * next(), reach[1] * next(), reach[2] * next()};
    data.offsets.extend(1)[0] = data.points.size();
    data.summaries.extend(1)[0] = {0, 1, static_cast<Reason>(1 + random() % 8),
                                   static_cast<Reason>(1 + random() % 8)};
  }
  data.attributes.push_back({"speed", 1, detail::HostArray<float>(data.points.size())});
  data.attributes.push_back({"velocity", 3, detail::HostArray<float>(3 * data.points.size())});
  for (auto& attribute : data.attributes) std::ranges::generate(attribute.values.span(), next);
  return lines;
}

Streamlines joined(const Batches& batches) {
  detail::LineJoiner joiner;
  for (const Streamlines& batch : batches) joiner.write(batch);
  return joiner.take();
}

std::size_t file_count(const testing::ScratchFolder& folder) {
  return static_cast<std::size_t>(
      std::distance(std::filesystem::directory_iterator(folder.path()), {}));
}

/// Returns the file, which must not depend on the batches or on where they wait.
std::string written_alike(const std::string& name, const Batches& batches) {
  CAPTURE(name);
  const testing::ScratchFolder folder;
  write_lines(folder.path() / name, joined(batches));
  std::string whole = testing::read_text(folder.path() / name);
  for (const std::size_t memory : {0U, 4000U, 1U << 30U}) {
    CAPTURE(memory);
    std::filesystem::remove(folder.path() / name);
    const auto file = detail::open_line_file(folder.path() / name, {}, memory);
    for (const Streamlines& batch : batches) file->write(batch);
    CHECK(!std::filesystem::exists(folder.path() / name));
    file->finish();
    CHECK((testing::read_text(folder.path() / name) == whole));
    CHECK(file_count(folder) == 1);
  }
  return whole;
}

TEST_CASE("batches give the bytes of one whole write") {
  for (const std::string& name : line_file_names()) {
    written_alike(name, {random_batch({}), random_batch({0, 5, 1}), random_batch({0, 0}),
                         Streamlines{}, random_batch({1, 40, 2, 1}), random_batch({7, 1, 0})});
    written_alike(name, {random_batch({0}), random_batch({0, 0})});
    written_alike(name, {random_batch({})});
  }
}

TEST_CASE("all the batches decide between floats and doubles") {
  const auto type_after = [](const LocalPoint& early, const LocalPoint& late) {
    const Point origin{0, 0, 100};
    // Long enough for an early choice, and for several runs from the disk.
    const Batches batches{random_batch({3}, origin, early), random_batch({90'000}, origin, early),
                          random_batch({50'000, 1}, origin, late), random_batch({9}, origin, late)};
    const bool are_floats = written_alike("l.vtp", batches).find("Float64") == std::string::npos;
    return are_floats ? "floats" : std::string("doubles");
  };
  CHECK(type_after({50, 50, 1}, {50, 50, 50}) == "floats");
  CHECK(type_after({50, 50, 0}, {50, 50, 0.01F}) == "doubles");
}

TEST_CASE("a sink keeps few batches alive") {
  const testing::ScratchFolder folder;
  const auto file = detail::open_line_file(folder.path() / "l.vtp", {}, 100'000);
  // Only lines that nothing else holds give their memory back.
  std::size_t kept = 0;
  for (int i = 0; i < 20; ++i) {
    Streamlines batch = random_batch({1000});
    const void* memory = batch.points().data();
    file->write(batch);
    if (detail::FieldAccess::recycle(batch).points.pages().data() != memory) ++kept;
  }
  CHECK(kept == 100'000 / (1000 * 28));
}

TEST_CASE("a sink that is not finished, or that failed, leaves the old file and nothing else") {
  const testing::ScratchFolder folder;
  const Streamlines batch = random_batch({300});
  for (const std::string& name : line_file_names()) {
    CAPTURE(name);
    const auto path = folder.write(name, "old");
    detail::open_line_file(path, {}, 0)->write(batch);

#ifdef _WIN32
    testing::skip("Windows has no limit on a file's size, with which to make a write fail");
#else
    // Each limit is met in another place: the header, the points, the waiting values, the end.
    for (const rlim_t bytes : {64U, 5000U, 20'000U, 45'000U}) {
      rlimit before{};
      getrlimit(RLIMIT_FSIZE, &before);
      const rlimit small{bytes, before.rlim_max};
      setrlimit(RLIMIT_FSIZE, &small);
      const auto file = detail::open_line_file(path, {}, 0);
      std::string message;
      try {
        for (int i = 0; i < 5; ++i) file->write(batch);
        file->finish();
      } catch (const SystemError& error) {
        message = error.what();
      }
      setrlimit(RLIMIT_FSIZE, &before);
      CHECK(message.find(name + " failed: File too large") != std::string::npos);
      testing::check_refusal([&] { file->finish(); }, {name, "failed"});
    }
#endif
    CHECK(testing::read_text(path) == "old");
    std::filesystem::remove(path);
    CHECK(file_count(folder) == 0);
  }
}

TEST_CASE("a sink refuses lines of another kind, and lines after the last") {
  const testing::ScratchFolder folder;
  auto file = open_line_file(folder.path() / "l.csv");
  file->write(random_batch({2}));
  testing::check_refusal([&] { file->write(random_batch({2}, {1, 0, 0})); }, {"another grid"});
  file = open_line_file(folder.path() / "l.csv");
  file->finish();
  CHECK(testing::read_text(folder.path() / "l.csv") == "seed,x,y,z,reason\n");
  testing::check_refusal([&] { file->write(random_batch({2})); }, {"finished already"});
}

TEST_CASE("batches give the picture of the whole") {
  const testing::ScratchFolder folder;
  const Batches batches{random_batch({0, 4}), random_batch({}), random_batch({1, 9})};
  const Box domain{{0, 0, 0}, {1, 1, 1}};
  write_picture(folder.path() / "whole.svg", joined(batches), domain);
  const auto file = open_picture_file(folder.path() / "parts.svg", domain);
  for (const Streamlines& batch : batches) file->write(batch);
  file->finish();
  CHECK((testing::read_text(folder.path() / "parts.svg") ==
         testing::read_text(folder.path() / "whole.svg")));
}

TEST_CASE("a picture of too many points keeps an even share of the lines") {
  Batches batches;
  for (int i = 0; i < 8; ++i) batches.push_back(random_batch(std::vector<std::size_t>(1000, 3)));
  const Streamlines whole = joined(batches);
  detail::picture::LineSample in_parts(4000);
  detail::picture::LineSample at_once(4000);
  for (const Streamlines& batch : batches) in_parts.add(batch, batch.attributes());
  at_once.add(whole, whole.attributes());
  const Streamlines& kept = in_parts.lines();
  CHECK(in_parts.one_in() == 8);
  CHECK(std::ranges::equal(kept.points(), at_once.lines().points()));

  // On a lattice of 8 columns, each should keep 125 lines, give or take 10.5.
  std::array<int, 8> columns{};
  for (std::size_t seed = 0, i = 0; seed < whole.size() && i < kept.size(); ++seed) {
    if (!std::ranges::equal(whole.line(seed), kept.line(i))) continue;
    CHECK(kept.attribute("velocity").values[9 * i++ + 8] ==
          whole.attribute("velocity").values[9 * seed + 8]);
    ++columns[seed % 8];
  }
  for (const int count : columns) CHECK(std::abs(count - 125) < 42);

  detail::picture::LineSample small(2);
  small.add(random_batch({0, 50, 0}), {});
  CHECK(small.lines().points().size() == 50);
}

}  // namespace
}  // namespace clabi
