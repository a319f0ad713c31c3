#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>

#include "clabi/field/seeds.hpp"
#include "mpi/dealer.hpp"
#include "mpi/device_turns.hpp"
#include "mpi/seed_order.hpp"
#include "support/testing.hpp"

namespace clabi::mpi::detail {
namespace {

struct Played {
  double seconds = 0;
  std::vector<std::vector<Run>> runs;
};

/// A job in which each seed takes `cost(rank, seed)`. It checks that each is dealt once.
Played play(std::uint64_t seeds, const std::vector<std::uint64_t>& busy,
            const std::function<double(std::size_t, std::uint64_t)>& cost) {
  Dealer dealer(seeds, busy);
  Played played{.runs = std::vector<std::vector<Run>>(busy.size())};
  std::vector<double> clocks(busy.size());
  std::vector<int> times_dealt(seeds);
  for (;;) {
    const auto rank = static_cast<std::size_t>(std::ranges::min_element(clocks) - clocks.begin());
    const Run run = dealer.next(rank);
    if (run.size() == 0) break;
    played.runs[rank].push_back(run);
    for (std::uint64_t seed = run.begin; seed < run.end; ++seed) {
      clocks[rank] += cost(rank, seed);
      ++times_dealt.at(seed);
    }
  }
  CHECK(times_dealt == std::vector<int>(seeds, 1));
  played.seconds = std::ranges::max(clocks);
  return played;
}

double one_second(std::size_t /*rank*/, std::uint64_t /*seed*/) { return 1; }

TEST_CASE("every seed is dealt once, however few there are") {
  for (const std::uint64_t seeds : {0U, 1U, 2U, 63U, 65U, 1000U, 12345U}) {
    play(seeds, {64}, one_second);
    play(seeds, {64, 64, 64}, one_second);
    play(seeds, {64, 60000, 1, 512}, one_second);
  }
}

TEST_CASE("ranks end together, though their speeds or their seeds differ") {
  const std::vector<std::uint64_t> four(4, 64);
  const auto first_is_slow = [](std::size_t rank, std::uint64_t) { return rank == 0 ? 10.0 : 1.0; };
  CHECK(play(100'000, four, first_is_slow).seconds < 1.05 * 100'000 / 3.1);
  const auto a_fifth_is_long = [](std::size_t, std::uint64_t seed) {
    return seed < 20'000 ? 100.0 : 1.0;
  };
  CHECK(play(100'000, four, a_fifth_is_long).seconds < 1.05 * 2'080'000 / 4);
}

TEST_CASE("ranks of one speed keep to their own stretch, in few runs") {
  const Played played = play(1'000'000, std::vector<std::uint64_t>(1000, 16), one_second);
  for (std::size_t rank = 0; rank < 1000; ++rank) {
    CHECK(played.runs[rank].front().begin == 1000 * rank);
    CHECK(played.runs[rank].back().end == 1000 * (rank + 1));
    CHECK(played.runs[rank].size() < 25);
  }
}

TEST_CASE("a stretch of the order is a compact part of the seeds") {
  std::vector<Point> seeds = random_seeds({.shape = {2, 2, 2}, .spacing = {1000, 1, 1}}, 64'000);
  seeds.insert(seeds.end(), {{NAN, 0, 0}, {1e300, -1e300, 0}, {0, 0, INFINITY}});
  std::vector<std::uint64_t> order = morton_order(seeds);
  std::set<std::array<int, 3>> boxes;
  for (const std::uint64_t number : std::span(order).subspan(20'000, 1000)) {
    const auto [x, y, z] = seeds[number];
    boxes.insert({static_cast<int>(x / 125), static_cast<int>(8 * y), static_cast<int>(8 * z)});
  }
  // They would fill 8 of the 512 boxes, and as many at random would meet 440.
  CHECK(boxes.size() < 64);
  std::ranges::sort(order);
  std::vector<std::uint64_t> each(seeds.size());
  std::iota(each.begin(), each.end(), 0);
  CHECK(order == each);
  CHECK(morton_order({}).empty());
  CHECK(morton_order(std::vector<Point>(3)) == std::vector<std::uint64_t>{0, 1, 2});
}

TEST_CASE("a node's ranks take its GPUs in turn, and its CPU only when asked") {
  const auto info = [](const char* platform, DeviceType type, bool shares_memory) {
    DeviceInfo device;
    device.platform = platform;
    device.type = type;
    device.shares_host_memory = shares_memory;
    return device;
  };
  const std::vector<DeviceInfo> node{
      info("A", DeviceType::gpu, false), info("A", DeviceType::gpu, false),
      info("A", DeviceType::gpu, true), info("B", DeviceType::cpu, true),
      info("C", DeviceType::cpu, true)};
  for (std::size_t turn = 0; turn < 6; ++turn) {
    CHECK(device_in_turn(node, turn, false) == turn % 2);
    CHECK(device_in_turn(node, turn, true) == turn % 4);
  }
}

}  // namespace
}  // namespace clabi::mpi::detail
