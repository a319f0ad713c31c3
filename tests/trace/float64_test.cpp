// On random fields, a line's reason, end and time agree with float64 unless the line is sensitive
// to its seed. CLABI_RANDOM_FIELDS sets the number of fields of each kind.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>
#include <string>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

constexpr std::size_t side = 9;
constexpr double last_index = side - 1;
constexpr double most_length = 25;

struct Fate {
  Reason reason;
  Point end;
  double time;
};

/// Integrates the trilinear interpolant in time, with RK4 steps too short to need any control.
class Reference {
 public:
  explicit Reference(const VectorField& field) : xyz_(numbers_of<double>(field)) {
    for (const std::size_t stride : {std::size_t{3}, 3 * side, 3 * side * side}) {
      for (std::size_t i = 0; i + stride < xyz_.size(); ++i) {
        if (i / stride % side + 1 < side)
          steepest_ = std::max(steepest_, std::abs(xyz_[i + stride] - xyz_[i]));
      }
    }
  }

  /// Gives not_traced for a line that takes too many steps to decide.
  Fate fate_of(Point p) const {
    double time = 0;
    double length = 0;
    for (int i = 0; i < 20'000; ++i) {
      const Point k1 = at(p);
      const double speed = distance(k1, {});
      if (speed < 1e-8 * steepest_) return {Reason::stagnant, p, time};
      const double dt = std::min(0.03 / speed, 0.25 / steepest_);
      const Point k2 = at(moved(p, dt / 2, k1));
      const Point k3 = at(moved(p, dt / 2, k2));
      const Point k4 = at(moved(p, dt, k3));
      const Point move = moved({}, dt / 6, moved(moved(moved(k1, 2, k2), 2, k3), 1, k4));
      const double way =
          dt / 6 * (speed + 2 * distance(k2, {}) + 2 * distance(k3, {}) + distance(k4, {}));
      const double to_edge = part_inside(p, move);
      const double to_limit = (most_length - length) / way;
      const double part = std::min({to_edge, to_limit, 1.0});
      p = moved(p, part, move);
      time += part * dt;
      length += way;
      if (part < 1) return {to_edge < to_limit ? Reason::left_domain : Reason::max_length, p, time};
    }
    return {Reason::not_traced, p, time};
  }

 private:
  static Point moved(const Point& p, double scale, const Point& v) {
    return {p[0] + scale * v[0], p[1] + scale * v[1], p[2] + scale * v[2]};
  }

  static double part_inside(const Point& p, const Point& move) {
    double part = INFINITY;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (move[axis] != 0)
        part = std::min(part, ((move[axis] > 0 ? last_index : 0) - p[axis]) / move[axis]);
    }
    return part;
  }

  Point at(const Point& p) const {
    const auto cell = [](double x) { return std::clamp(std::floor(x), 0.0, last_index - 1); };
    const double i = cell(p[0]), j = cell(p[1]), k = cell(p[2]);
    const double x = p[0] - i, y = p[1] - j, z = p[2] - k;
    const double* corner = &xyz_[3 * static_cast<std::size_t>(i + side * (j + side * k))];
    const auto row = [&](const double* v) { return v[0] + x * (v[3] - v[0]); };
    const auto face = [&](const double* v) { return (1 - y) * row(v) + y * row(v + 3 * side); };
    const auto cube = [&](const double* v) {
      return (1 - z) * face(v) + z * face(v + 3 * side * side);
    };
    return {cube(corner), cube(corner + 1), cube(corner + 2)};
  }

  std::vector<double> xyz_;
  double steepest_ = 0;
};

class Flows {
 public:
  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_()), -32);
  }
  Point point(double low, double high) {
    return {between(low, high), between(low, high), between(low, high)};
  }

  Flow waves() {
    std::array<std::array<Point, 3>, 4> all{};
    for (auto& wave : all) wave = {point(-1, 1), point(-0.8, 0.8), point(0, 6.3)};
    return [all](const Point& p) {
      Point v{};
      for (const auto& [size, k, phase] : all) {
        for (std::size_t c = 0; c < 3; ++c)
          v[c] += size[c] * std::sin(k[0] * p[0] + k[1] * p[1] + k[2] * p[2] + phase[c]);
      }
      return v;
    };
  }

  Flow noise() {
    return [this, drift = point(-0.3, 0.3)](const Point&) {
      const Point v = point(-1, 1);
      return Point{v[0] + drift[0], v[1] + drift[1], v[2] + drift[2]};
    };
  }

  /// The core bends, and the flow along it is slow.
  Flow vortex() {
    const Point bend = point(0, 6.3);
    const double turning = between(-1, 1);
    const double closing = between(0.3, 1);
    const double rising = std::pow(10, between(-2.7, -1.7));
    return [=](const Point& p) {
      const double x = p[0] - 4 - std::sin(p[2] / 3 + bend[0]);
      const double y = p[1] - 4 - std::sin(p[2] / 2 + bend[1]);
      return Point{-turning * y - closing * x, turning * x - closing * y,
                   rising * (1.5 + std::sin(p[2] + bend[2]))};
    };
  }

  /// Each layer across x has a speed of its own, down to 1e-5 of the greatest.
  Flow layers() {
    std::array<double, side> speeds{};
    for (double& speed : speeds) speed = std::pow(10, std::min(0.0, between(-5, 8)));
    return [speeds, across = point(-0.3, 0.3)](const Point& p) {
      const double speed = speeds[static_cast<std::size_t>(p[0])];
      return Point{speed, speed * across[1] * std::cos(p[2]), speed * across[2]};
    };
  }

 private:
  std::mt19937 engine_{15};  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run tries the same
};

bool agree(const Fate& a, const Fate& b, double cells, double part_of_time) {
  return a.reason == b.reason && distance(a.end, b.end) <= cells &&
         (a.reason == Reason::stagnant || std::abs(a.time - b.time) <= part_of_time * b.time);
}

struct Trial {
  VectorField field;
  std::vector<Point> seeds{};
  std::vector<Fate> fates{};
};

/// Keeps the seeds whose fates a nudge of a thousandth of a cell changes by little.
Trial make_trial(const Flow& flow, Flows& flows, std::size_t seed_count) {
  Trial trial{{{.shape = {side, side, side}}, flow}};
  const Reference reference(trial.field);
  for (std::size_t i = 0; i < seed_count; ++i) {
    const Point seed = flows.point(0.5, last_index - 0.5);
    const Fate fate = reference.fate_of(seed);
    bool is_steady = fate.reason != Reason::not_traced;
    for (std::size_t axis = 0; axis < 3 && is_steady; ++axis) {
      Point nudged = seed;
      nudged[axis] += 1e-3;
      is_steady = agree(reference.fate_of(nudged), fate, 0.005, 0.002);
    }
    if (!is_steady) continue;
    trial.seeds.push_back(seed);
    trial.fates.push_back(fate);
  }
  return trial;
}

std::vector<Trial> make_trials() {
  const char* asked = std::getenv("CLABI_RANDOM_FIELDS");
  Flows flows;
  std::vector<Trial> trials;
  for (int i = asked != nullptr ? std::stoi(asked) : 3; i > 0; --i) {
    trials.push_back(make_trial(flows.waves(), flows, 30));
    trials.push_back(make_trial(flows.noise(), flows, 30));
    trials.push_back(make_trial(flows.vortex(), flows, 6));
    trials.push_back(make_trial(flows.layers(), flows, 20));
  }
  return trials;
}

}  // namespace

TEST_CASE("reasons, ends and times agree with float64 on random smooth and rough fields") {
  static const std::vector<Trial> trials = make_trials();
  Tracer tracer = tracer_for(trials.front().field, each_schedule());
  std::size_t compared = 0;
  for (const Trial& trial : trials) {
    tracer.set_field(trial.field);
    const Streamlines lines =
        tracer.trace(trial.seeds, forward({.max_length = most_length, .attributes = {"time"}}));
    for (std::size_t i = 0; i < lines.size(); ++i, ++compared) {
      const Fate& expected = trial.fates[i];
      const Fate fate{lines.summaries()[i].forward, lines.world_line(i).back(),
                      value_at(lines, "time", lines.offsets()[i + 1] - 1)[0]};
      INFO("field ", &trial - trials.data(), ", line ", i, ": ", to_string(fate.reason), " for ",
           to_string(expected.reason), ", ", distance(fate.end, expected.end), " cells off, time ",
           fate.time, " for ", expected.time);
      CHECK(agree(fate, expected, 0.05, 0.01));
    }
  }
  CHECK(compared > 12 * trials.size());
}
