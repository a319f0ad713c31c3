#include <algorithm>
#include <cmath>
#include <numbers>

#include "clabi/field/seeds.hpp"
#include "field/lines/join_lines.hpp"
#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

using Codes = std::vector<std::string>;

/// Keeps the warnings of traces.
struct Listener {
  TraceOptions hooked(TraceOptions options) {
    warnings.clear();
    options.on_message = [this](const Message& message) {
      if (message.severity == Severity::warning) warnings.push_back(message);
    };
    return options;
  }

  Codes codes() const {
    Codes all;
    for (const Message& message : warnings) all.push_back(message.code);
    return all;
  }

  bool says(std::string_view part) const {
    return std::ranges::any_of(warnings, [&](const Message& message) {
      return message.text().find(part) != std::string::npos;
    });
  }

  std::vector<Message> warnings;
};

/// Along x, but masked below y = 8 and still from there up to y = 16.
Point layered(const Point& p) { return {p[1] < 8 ? NAN : p[1] <= 16 ? 0.0 : 1.0, 0, 0}; }

}  // namespace

TEST_CASE("every way of tracing warns once, with counts of the whole job") {
  if (runs_on("Oclgrind")) return skip("a team leaves Oclgrind out");
  const VectorField field(cube, layered);
  detail::Schedule small_batches = detail::Schedule::best_for(device().info());
  const std::size_t count = 6 * small_batches.busy_lines;
  small_batches.batch_bytes = 1;
  std::vector<Point> seeds(count, {5, 24, 5});
  seeds[1] = seeds[count - 1] = {5, 3, 5};
  seeds[2] = seeds[count / 2] = seeds[count - 2] = {5, 12, 5};
  seeds[count - 3] = {99, 0, 0};
  Tracer one = tracer_for(field, small_batches);
  Listener listener;
  const TraceOptions options = listener.hooked({.max_length = 4});

  SUBCASE("to the host") { one.trace(seeds, options); }
  SUBCASE("in the background") { one.start(seeds, options).get(); }
  SUBCASE("to a sink") {
    detail::LineJoiner joiner;
    one.trace_into(joiner, seeds, options);
    CHECK(joiner.take().size() == count);
  }
  SUBCASE("to the device") {
    DeviceStreamlines lines;
    one.trace_into(lines, seeds, options);
  }
  SUBCASE("on two devices") {
    Tracer(std::vector{device(), device()}, field).trace(seeds, options);
  }

  CHECK(listener.codes() == Codes{"seeds_outside", "seeds_masked", "seeds_stagnant"});
  const std::string of_all = " of " + std::to_string(count) + " seeds";
  CHECK(listener.says("1" + of_all + " gave no line"));
  CHECK(listener.says("seed " + std::to_string(count - 3) + " is at 99, 0, 0"));
  CHECK(listener.says("2" + of_all + " did not move, being in masked"));
  CHECK(listener.says("3" + of_all + " did not move, being where the flow is stagnant"));
}

TEST_CASE("on_warning alone gets the text, and good lines or no seeds get none") {
  Tracer tracer(device(), {cube, layered});
  std::vector<std::string> texts;
  const TraceOptions options{.on_warning = [&](const std::string& text) { texts.push_back(text); }};
  tracer.trace(std::vector<Point>{{5, 24, 5}}, options);
  tracer.trace({}, options);
  CHECK(texts.empty());
  tracer.trace(std::vector<Point>{{5, 12, 5}}, options);
  REQUIRE(texts.size() == 1);
  CHECK(texts[0].starts_with("no line left its seed"));
}

TEST_CASE("a field that no line can move in is named as the cause") {
  Listener listener;
  const auto trace = [&](const Point& velocity, const TraceOptions& options) {
    const std::vector<double> xyz = numbers_of<double>({cube, constant(velocity)});
    Tracer tracer(device(), VectorField::view(cube, xyz));
    tracer.trace(std::span(&centre, 1), listener.hooked(options));
    CHECK(listener.codes() == Codes{"no_line_moved"});
  };
  trace({0, 0, 0}, {});
  CHECK(listener.says("zero everywhere"));
  trace({NAN, 0, 0}, {});
  CHECK(listener.says("every vector of the field is masked"));
  trace({3, 4, 0}, {.min_speed = 6});
  CHECK(listener.says("`min_speed` is 6 and the fastest flow 5"));
}

TEST_CASE("a huge value beside which other flow is still is named as a likely fill value") {
  Tracer tracer(device(), {cube, [](const Point& p) { return Point{p[1] < 8 ? 1e30 : 1, 0, 0}; }});
  Listener listener;
  tracer.trace(std::vector<Point>{{5, 3, 5}, centre}, listener.hooked({}));
  CHECK(listener.codes() == Codes{"seeds_stagnant"});
  CHECK(listener.says("1e+30; if that is a fill value, make it NaN or give it as `fill_value`"));
}

TEST_CASE("short lines are judged by a fair sample, whatever the seeds' order") {
  Tracer tracer(device(), {cube, constant({1, 0, 0})});
  Listener listener;
  // A stride of any power of two would meet only the seeds by the outlet.
  std::vector<Point> seeds(4096, {31.5, 16, 16});
  tracer.trace(seeds, listener.hooked(forward({.max_length = 4})));
  CHECK(listener.codes() == Codes{"short_lines"});
  CHECK(listener.says("`direction`"));
  for (std::size_t i = 2049; i < seeds.size(); i += 2) seeds[i] = centre;
  tracer.trace(seeds, listener.hooked(forward({.max_length = 4})));
  CHECK(listener.codes().empty());
}

TEST_CASE("ends that the default length made are a warning, unless the whole lines are kept") {
  Tracer tracer(device(), {cube, rotation()});
  Listener listener;
  // The first circle is whole, and the second runs into the grid's side.
  const std::vector<Point> seeds{on_circle, {31, 31, 16}, on_circle};
  tracer.trace(seeds, listener.hooked({.ends_only = true}));
  REQUIRE(listener.codes() == Codes{"default_max_length"});
  CHECK(listener.says("2 of 3 lines"));
  CHECK(listener.warnings[0].mentions.at(0).option == Option{"max_length"});

  // After one turn the two ends meet, and yet the line is not short.
  tracer.trace(seeds, listener.hooked({.max_length = 20 * std::numbers::pi, .ends_only = true}));
  CHECK(listener.codes().empty());
  tracer.trace(seeds, listener.hooked({}));
  CHECK(listener.codes().empty());
}

TEST_CASE("evenly spaced lines are diagnosed as a whole, and not their trial seeds") {
  const Grid plane{.shape = {33, 33, 1}};
  Tracer tracer(device(), {plane, layered});
  Listener listener;
  CHECK(trace_evenly(tracer, 4, {}, listener.hooked({})).size() > 2);
  CHECK(listener.codes().empty());
  tracer.set_field({plane, constant({})});
  trace_evenly(tracer, 4, {}, listener.hooked({}));
  CHECK(listener.codes() == Codes{"no_lines"});
}
