#include "io/picture/page/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace clabi::detail::picture {
namespace {

constexpr const char* minus = "−";

int decade_of(double size) { return static_cast<int>(std::floor(std::log10(size) + 1e-9)); }

std::string power_of_ten(int exponent) {
  constexpr std::array<const char*, 10> raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent))) {
    text += raised[static_cast<std::size_t>(digit - '0')];
  }
  return text;
}

/// The roundest number near a range that is narrow for its distance from 0, and otherwise 0.
double offset_for(double low, double high) {
  const double extent = high - low;
  if (std::abs(low) < 1000 * extent) return 0;
  for (int decade = decade_of(std::abs(low)); decade > decade_of(extent); --decade) {
    const double unit = std::pow(10.0, decade);
    const double offset = std::round(std::midpoint(low, high) / unit) * unit;
    if (offset >= low - 2 * extent && offset <= high + 2 * extent) return offset;
  }
  const double unit = std::pow(10.0, decade_of(extent));
  return std::round(low / unit) * unit;
}

std::string in_degrees(double value, int decimals, std::string_view sides) {
  const double angle = std::remainder(value, 360);
  const bool has_side = std::abs(angle) > 1e-9 && std::abs(angle) < 180 - 1e-9;
  return fmt::format("{:.{}f}°{}", std::abs(angle), decimals,
                     has_side ? sides.substr(angle > 0 ? 1 : 0, 1) : "");
}

/// With `sides` they are degrees.
std::vector<Tick> multiples(double step, double low, double high, std::string_view sides) {
  // An end that was once a float still gets its tick.
  const double slack = 1e-5 * (high - low);
  const int decimals = std::max(0, -decade_of(step));
  std::vector<Tick> ticks;
  for (auto i = std::lround(std::ceil((low - slack) / step));; ++i) {
    const double value = static_cast<double>(i) * step;
    if (value > high + slack) return ticks;
    ticks.push_back(
        {(value - low) / (high - low),
         !sides.empty() ? in_degrees(value, decimals, sides)
                        : fmt::format("{}{:.{}f}", i < 0 ? minus : "", std::abs(value), decimals)});
  }
}

bool are_apart(const std::vector<Tick>& ticks, Spot run) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, Label{tick.text}.size().x);
  const Spot step = (ticks[1].place - ticks[0].place) * run;
  const bool is_clear = std::abs(step.x) > widest + font_size || std::abs(step.y) > 1.5 * font_size;
  return is_clear && length(step) > std::min(3.2 * font_size, length(run) / 6);
}

/// The finest multiples of a round step that have room, or else the two outermost.
std::vector<Tick> round_ticks(double low, double high, Spot run, std::string_view sides = {}) {
  std::vector<Tick> finer;
  for (int decade = decade_of(high - low) - 2;; ++decade) {
    std::vector<double> factors{1, 2, 5};
    if (!sides.empty() && decade == 1) factors = {1, 2, 3, 6, 9};
    if (!sides.empty() && decade == 2) factors = {1.8};
    for (const double factor : factors) {
      std::vector<Tick> ticks = multiples(factor * std::pow(10.0, decade), low, high, sides);
      if (ticks.size() < 2) return {finer.front(), finer.back()};
      if (ticks.size() <= 10 && are_apart(ticks, run)) return ticks;
      finer = std::move(ticks);
    }
  }
}

/// How far a label's box reaches from its centre in a direction.
double reach_of(const Label& label, Spot direction) {
  return dot(0.5 * label.size(), {std::abs(direction.x), std::abs(direction.y)});
}

}  // namespace

Ruler linear_ruler(const std::string& name, double low, double high, Spot run) {
  const double offset = offset_for(low, high);
  const int decade = decade_of(std::max(std::abs(low - offset), std::abs(high - offset)));
  const int exponent = decade < -2 || decade > 4 ? decade : 0;
  const double unit = std::pow(10.0, exponent);
  std::string title = name;
  if (offset != 0) title += fmt::format(" {} {:.15g}", offset > 0 ? minus : "+", std::abs(offset));
  if (offset != 0 && exponent != 0) title = '(' + title + ')';
  if (exponent != 0) title += " / " + power_of_ten(exponent);
  return {title, round_ticks((low - offset) / unit, (high - offset) / unit, run)};
}

Ruler degree_ruler(const std::string& name, double low, double high, Spot run,
                   std::string_view sides) {
  // Such a range is not one of degrees, and would have no round steps.
  if (high - low > 720) return linear_ruler(name, low, high, run);
  return {name, round_ticks(low, high, run, sides)};
}

Ruler logarithmic_ruler(const std::string& name, double low, double high) {
  const double decades = std::log10(high / low);
  const bool is_plain = low >= 1e-4 && high < 1e5;
  Ruler ruler{name, {}};
  for (int decade = decade_of(low); decade <= decade_of(high); ++decade) {
    for (int factor = 1; factor < 10; ++factor) {
      const double value = factor * std::pow(10.0, decade);
      if (value < low || value > high) continue;
      std::string text;
      if (factor == 1 || (decades < 2.5 && (factor == 2 || factor == 5))) {
        text = is_plain      ? fmt::format("{:g}", value)
               : factor == 1 ? power_of_ten(decade)
                             : fmt::format("{}×{}", factor, power_of_ten(decade));
      }
      ruler.ticks.push_back({std::log10(value / low) / decades, text});
    }
  }
  return ruler;
}

void draw_ruler(Drawing& drawing, const Ruler& ruler, Spot start, Spot run, Spot outward) {
  constexpr double tick_length = 4;
  constexpr double gap = 7;
  const bool is_upright = std::abs(outward.x) > 0.99;
  double reach = gap;
  for (const auto& [place, text] : ruler.ticks) {
    const Spot foot = start + place * run;
    drawing.line(foot, foot + (text.empty() ? 0.5 : 1) * tick_length * outward, ink, 0.7);
    Label label{text};
    if (is_upright) label.anchor = outward.x > 0 ? Label::Anchor::start : Label::Anchor::end;
    label.centre = foot + (gap + reach_of(label, outward)) * outward;
    if (text.empty() || !drawing.has_room_for(label)) continue;
    reach = std::max(reach, gap + 2 * reach_of(label, outward));
    drawing.add(label);
  }
  if (ruler.title.empty()) return;
  Label title{.text = ruler.title, .is_turned = is_upright && ruler.title.size() > 1};
  title.centre = start + 0.5 * run + (reach + gap + reach_of(title, outward)) * outward;
  while (!drawing.has_room_for(title)) title.centre = title.centre + gap * outward;
  drawing.add(title);
}

}  // namespace clabi::detail::picture
