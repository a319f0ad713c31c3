#include <atomic>
#include <future>
#include <optional>
#include <thread>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

const std::vector<Point> one_seed{on_circle};
const TraceOptions one_radian = forward({.step = 0.25, .max_length = 10});
/// Days of work, in little memory.
const TraceOptions endless = forward({.step = 0.25, .max_steps = 1U << 30U, .ends_only = true});
const std::vector<Point> many_seeds(1000, on_circle);

Tracer circling() { return {device(), {cube, rotation()}}; }

bool turned_one_radian(const Streamlines& lines) {
  return distance(lines.world_line(0).back(), turned_by(1)) < 1e-3;
}

/// Returns once the trace is under way.
Pending<Streamlines> start_endless(Tracer& tracer) {
  const auto calls = std::make_shared<std::atomic<int>>(0);
  TraceOptions options = endless;
  options.on_progress = [calls](double) { ++*calls; };
  Pending pending = tracer.start(many_seeds, options);
  while (*calls == 0 && !pending.is_done()) std::this_thread::yield();
  return pending;
}

}  // namespace

TEST_CASE("a background trace gives the same lines, from its own copy of the seeds") {
  Tracer tracer = circling();
  std::promise<void> go;
  std::thread::id hook_thread;
  TraceOptions held = one_radian;
  held.on_progress = [&, gate = go.get_future().share()](double) {
    hook_thread = std::this_thread::get_id();
    gate.wait();
  };
  const Pending first = tracer.start(one_seed, held);
  std::vector<Point> seeds = one_seed;
  const Pending second = tracer.start(seeds, one_radian);
  seeds[0] = centre;
  CHECK(tracer.device().id() == device().id());
  CHECK(!first.is_done());
  CHECK(second.progress() == 0);
  go.set_value();

  CHECK(turned_one_radian(second.get()));
  CHECK(first.is_done());
  CHECK(first.progress() == 1);
  CHECK(hook_thread != std::this_thread::get_id());
  first.cancel();
  CHECK(identical(first.get(), tracer.trace(one_seed, one_radian)));
}

TEST_CASE("cancelling stops a trace that runs, and one that waits its turn") {
  Tracer tracer = circling();
  const Pending running = start_endless(tracer);
  const Pending waiting = tracer.start(one_seed, one_radian);
  waiting.cancel();
  CHECK_THROWS_AS(waiting.get(), Cancelled);
  CHECK(!running.is_done());
  running.cancel();
  CHECK_THROWS_AS(running.get(), Cancelled);
  CHECK(running.progress() < 1);
  CHECK(turned_one_radian(tracer.trace(one_seed, one_radian)));
}

TEST_CASE("replacing a trace, as a dragged widget does, lets go of the old one") {
  Tracer tracer = circling();
  Pending pending = start_endless(tracer);
  const auto held = std::make_shared<int>();
  for (int drag = 0; drag < 50; ++drag) {
    TraceOptions options = endless;
    options.on_progress = [held](double) {};
    pending = tracer.start(many_seeds, options);
  }
  CHECK(held.use_count() == 2);
  pending = tracer.start(one_seed, one_radian);
  CHECK(held.use_count() == 1);
  CHECK(turned_one_radian(pending.get()));
}

TEST_CASE("other calls wait for what was started") {
  Tracer tracer = circling();
  const Pending before = tracer.start(one_seed, one_radian);
  tracer.set_field({cube, constant({-1, 0, 0})});
  CHECK(before.is_done());
  CHECK(turned_one_radian(before.get()));
  const Point end = tracer.start(one_seed, one_radian).get().world_line(0).back();
  CHECK(distance(end, centre) < 1e-3);
}

TEST_CASE("a trace follows its tracer when that moves, and ends with it") {
  std::optional<Tracer> first = circling();
  const Pending running = start_endless(*first);
  const Pending waiting = first->start(one_seed, one_radian);
  std::optional<Tracer> second(std::in_place, std::move(*first));
  check_refusal([&] { first->trace(one_seed); }, {"moved from"});
  first.reset();
  CHECK(!running.is_done());
  SUBCASE("destroyed") { second.reset(); }
  SUBCASE("assigned to") { *second = circling(); }
  CHECK(running.is_done());
  CHECK_THROWS_AS(running.get(), Cancelled);
  CHECK_THROWS_AS(waiting.get(), Cancelled);
}

TEST_CASE("errors come from get, and a hook cannot deadlock its own trace") {
  std::optional<Tracer> tracer = circling();
  check_refusal([] { Pending<Streamlines>().get(); }, {"holds no trace"});
  check_refusal([&] { tracer->start(one_seed, {.step = -1}).get(); }, {"step"});

  TraceOptions options = one_radian;
  options.on_progress = [&](double) { tracer->trace(one_seed); };
  check_refusal([&] { tracer->start(one_seed, options).get(); }, {"a hook"});

  std::promise<void> started;
  options.on_progress = [&, gate = started.get_future().share()](double) {
    gate.wait();
    tracer.reset();
  };
  const Pending orphan = tracer->start(many_seeds, options);
  const Pending never = tracer->start(one_seed, one_radian);
  started.set_value();
  CHECK_THROWS_AS(never.get(), Cancelled);
  while (!orphan.is_done()) std::this_thread::yield();
}
