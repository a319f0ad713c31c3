#include "common/examples.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "clabi/error.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using std::numbers::pi;

/// Arnold, Beltrami and Childress's flow, two periods along each axis.
VectorField abc() {
  constexpr std::size_t size = 64;
  using std::numbers::sqrt2;
  using std::numbers::sqrt3;
  std::vector<double> sine(size);
  std::vector<double> cosine(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double angle = 4 * pi * static_cast<double>(i) / static_cast<double>(size - 1);
    sine[i] = std::sin(angle);
    cosine[i] = std::cos(angle);
  }
  return {Grid{.shape = {size, size, size}}, [&](const Point& p) {
            const auto x = static_cast<std::size_t>(p[0]);
            const auto y = static_cast<std::size_t>(p[1]);
            const auto z = static_cast<std::size_t>(p[2]);
            return Point{sqrt3 * sine[z] + cosine[y], sqrt2 * sine[x] + sqrt3 * cosine[z],
                         sine[y] + sqrt2 * cosine[x]};
          }};
}

/// Circles about the z axis.
VectorField rotation() {
  return {Grid{.shape = {33, 33, 33}, .origin = {-16, -16, -16}}, [](const Point& p) {
            return Point{-p[1], p[0], 0};
          }};
}

/// A swaying vortex that draws air in along the ground and lifts it in a widening funnel.
VectorField tornado() {
  constexpr double spacing = 1.0 / 24;
  const Grid grid{
      .shape = {49, 49, 49}, .origin = {-1, -1, 0}, .spacing = {spacing, spacing, spacing}};
  return {grid, [](const Point& p) {
            const double height = p[2];
            const double x = p[0] - 0.15 * std::sin(2 * height);
            const double y = p[1] - 0.1 * std::cos(2.5 * height);
            const double core = 0.12 + 0.1 * height * height;
            const double nearness = core * core / (core * core + x * x + y * y);
            const double swirl = nearness / core;
            const double inflow = swirl * (0.5 * std::exp(-4 * height) - 0.03 * height);
            const double lift = (0.03 + 0.3 * nearness) * (1 - std::exp(-8 * height));
            return Point{-swirl * y - inflow * x + lift * 0.3 * std::cos(2 * height),
                         swirl * x - inflow * y - lift * 0.25 * std::sin(2.5 * height), lift};
          }};
}

/// Two counter-rotating eddies in a plane.
VectorField double_gyre() {
  const Grid grid{.shape = {129, 65, 1}, .spacing = {1.0 / 64, 1.0 / 64, 1}};
  return {grid, [](const Point& p) {
            return Point{-std::sin(pi * p[0]) * std::cos(pi * p[1]),
                         std::cos(pi * p[0]) * std::sin(pi * p[1]), 0};
          }};
}

/// The same eddies as Shadden, Lekien and Marsden have them sway, with a period of 10.
VectorField swaying_gyre(double time) {
  const Grid grid{.shape = {257, 129, 1}, .spacing = {1.0 / 128, 1.0 / 128, 1}};
  const double a = 0.25 * std::sin(2 * pi * time / 10);
  return {grid, [a](const Point& p) {
            const double f = a * p[0] * p[0] + (1 - 2 * a) * p[0];
            const double slope = 2 * a * p[0] + 1 - 2 * a;
            return Point{-0.1 * pi * std::sin(pi * f) * std::cos(pi * p[1]),
                         0.1 * pi * std::cos(pi * f) * std::sin(pi * p[1]) * slope, 0};
          }};
}

struct Example {
  std::string_view name;
  VectorField (*make)();
};

constexpr std::array<Example, 5> examples{
    {{"abc", abc},
     {"double-gyre", double_gyre},
     {"rotation", rotation},
     {"tornado", tornado},
     {"unsteady-double-gyre", [] { return swaying_gyre(0); }}}};

}  // namespace

FieldSeries example_series(std::string_view name) {
  if (!detail::lower_case(name).ends_with("-gyre")) return {{0}, {example_field(name)}};
  example_field(name);
  std::vector<double> times(51);
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<double>(i) / 5;
  return {times, [times](std::size_t i) { return swaying_gyre(times[i]); }};
}

std::string example_names() {
  std::string names;
  for (const Example& example : examples) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", example.name);
  }
  return names;
}

VectorField example_field(std::string_view name) {
  for (const Example& example : examples) {
    if (example.name == detail::lower_case(name)) return example.make();
  }
  throw InputError(
      fmt::format("there is no example '{}'; choose one of {}", name, example_names()));
}

}  // namespace clabi::tools
