// Several devices: who gets which seeds, the threads, and the lines.

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include "clabi/field/seeds.hpp"
#include "field/lines/join_lines.hpp"
#include "trace/flows.hpp"
#include "trace/team/threads.hpp"

namespace clabi {
namespace {

using detail::SeedRun;

struct Race {
  double seconds = 0;
  std::vector<std::size_t> shares;
};

/// Devices that trace so many seeds a second, on a simulated clock.
Race race(const std::vector<double>& speeds, std::size_t seed_count) {
  constexpr double tick = 1e-3;
  const std::vector<detail::BatchSize> batch_sizes(speeds.size(), {100, 1'000'000});
  detail::LoadBalancer balancer(seed_count, batch_sizes);
  Race result{0, std::vector<std::size_t>(speeds.size())};
  std::vector<double> due(speeds.size());
  std::vector<int> times_traced(seed_count);
  for (std::size_t done = 0; done < seed_count; result.seconds += tick) {
    const double now = result.seconds;
    for (std::size_t i = 0; i < speeds.size(); ++i) {
      if (const auto [first, count] = balancer.left(i); count > 0 && now >= due[i]) {
        for (int& times : std::span(times_traced).subspan(first, count)) ++times;
        balancer.report(i, count, 1000 * count, now);
        result.shares[i] += count;
        done += count;
      }
      if (balancer.left(i).count > 0 || balancer.is_hopeless(i)) continue;
      if (balancer.deal(i, now) || balancer.take_over(i, now, std::nullopt))
        due[i] = now + static_cast<double>(balancer.left(i).count) / speeds[i];
    }
  }
  CHECK(std::ranges::count(times_traced, 1) == std::ssize(times_traced));
  return result;
}

TEST_CASE("devices get seeds by their speed, and end together") {
  const Race result = race({2000, 6000, 2000}, 30'000);
  CHECK(result.seconds == doctest::Approx(3).epsilon(0.02));
  CHECK(static_cast<double>(result.shares[1]) == doctest::Approx(18'000).epsilon(0.02));
}

TEST_CASE("a slow device does not hold a fast one up") {
  for (const double slow : {0.001, 10.0, 60.0, 300.0, 2000.0}) {
    CAPTURE(slow);
    CHECK(race({5000, slow}, 10'000).seconds < 2.04);
    CHECK(race({slow, 5000}, 10'000).seconds < 2.04);
  }
}

/// A device whose lines are empty, and have their seed's number as their steps.
detail::Teammate numbering_worker(const std::function<void(const detail::RunLink&)>& before_batch) {
  return {{50, 2000}, [before_batch](SeedRun run, const detail::RunLink& link) {
            for (std::size_t done = 0; done < run.count;) {
              before_batch(link);
              Streamlines batch = link.spare();
              detail::LineData& data = detail::FieldAccess::recycle(batch);
              for (int i = 0; i < 20 && done < run.count; ++i) {
                data.offsets.extend(1)[0] = 0;
                data.summaries.extend(1)[0] = {
                    0, static_cast<std::uint32_t>(run.first + done++), {}, {}};
              }
              link.deliver(std::move(batch));
            }
          }};
}

void never_finish(const detail::RunLink& link) {
  while (!link.is_cancelled()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  throw Cancelled("told to stop");
}

class CallingSink : public LineSink {
 public:
  explicit CallingSink(std::function<void(const Streamlines&)> call) : call_(std::move(call)) {}
  void write(const Streamlines& lines) override { call_(lines); }

 private:
  std::function<void(const Streamlines&)> call_;
};

TEST_CASE("lines arrive in order and few wait, though one device never finishes") {
  std::atomic<int> begun = 0;
  const detail::Teammate quick = numbering_worker([&](const auto&) { ++begun; });
  const std::vector workers{quick, numbering_worker(never_finish), quick};
  std::vector<std::uint32_t> seeds;
  int written = 0;
  int most_waiting = 0;
  CallingSink sink([&](const Streamlines& lines) {
    for (const LineSummary& line : lines.summaries()) seeds.push_back(line.steps);
    most_waiting = std::max(most_waiting, begun - ++written);
  });
  const auto shares = detail::trace_on_threads(workers, 20'000, sink, {});
  std::vector<std::uint32_t> in_order(20'000);
  std::iota(in_order.begin(), in_order.end(), 0U);
  CHECK(seeds == in_order);
  CHECK(shares[1] == 0);
  CHECK(shares[0] + shares[2] == 20'000);
  // Of a thousand batches, each device may keep 4,000 bytes, which is about ten.
  CHECK(most_waiting < 100);
}

TEST_CASE("a failing device, a failing sink or a cancel ends all threads") {
  const detail::Teammate stuck = numbering_worker(never_finish);
  const detail::Teammate failing = numbering_worker([](const auto&) { throw DeviceError("lost"); });
  const detail::Teammate sound = numbering_worker([](const auto&) {});
  CallingSink full([](const Streamlines&) { throw SystemError("full"); });
  const auto trace = [&](const std::vector<detail::Teammate>& workers, const detail::Hooks& hooks) {
    return [&full, workers, hooks] { detail::trace_on_threads(workers, 5000, full, hooks); };
  };
  testing::check_refusal<DeviceError>(trace({stuck, failing}, {}), {"lost"});
  testing::check_refusal<SystemError>(trace({sound, stuck, sound}, {}), {"full"});
  testing::check_refusal<Cancelled>(trace({stuck, stuck}, {.is_cancelled = [] { return true; }}),
                                    {"cancelled"});
}

TEST_CASE("two devices of one kind give the lines of one, and the hooks stay on this thread") {
  if (testing::runs_on("Oclgrind")) return testing::skip("a team leaves Oclgrind out");
  const Device& device = testing::device();
  const VectorField field(testing::cube, testing::swirl);
  const std::size_t count = 6 * detail::Schedule::best_for(device.info()).busy_lines;
  const std::vector<Point> seeds = random_seeds(testing::cube, count);
  const TraceOptions plain{.max_length = 3, .attributes = {"speed"}};
  Tracer one(device, field);
  Tracer two(std::vector{device, device}, field);

  TraceOptions hooked = plain;
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> strayed = false;
  const auto check_thread = [&] {
    return strayed = strayed || std::this_thread::get_id() != caller;
  };
  std::vector<double> parts;
  std::string notes;
  hooked.is_cancelled = check_thread;
  hooked.on_progress = [&](double part) { parts.push_back(check_thread() ? -1 : part); };
  hooked.on_note = [&](const std::string& note) { notes += check_thread() ? "" : note; };
  const Streamlines shared = two.trace(seeds, hooked);
  const Streamlines alone = one.trace(seeds, plain);
  CHECK(testing::identical(shared, alone));
  CHECK(std::ranges::equal(shared.attribute("speed").values, alone.attribute("speed").values));
  CHECK(!strayed);
  CHECK(std::ranges::is_sorted(parts));
  CHECK(parts.back() == 1);
  CHECK(notes.find("device 2 of 2 traced") != std::string::npos);

  hooked.is_cancelled = [] { return true; };
  CHECK_THROWS_AS(two.trace(seeds, hooked), Cancelled);

  const VectorField other(testing::cube, testing::rotation());
  one.set_field(other);
  two.set_field(other);
  detail::LineJoiner joiner;
  two.trace_into(joiner, seeds, plain);
  CHECK(testing::identical(joiner.take(), one.trace(seeds, plain)));
  CHECK(two.trace({}, plain).attributes().size() == 1);
  testing::check_refusal([&] { Tracer(std::vector<Device>{}, field); }, {"no device"});
}

}  // namespace
}  // namespace clabi
