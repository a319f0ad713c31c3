#include "io/picture/colors.hpp"

#include <algorithm>
#include <array>

#include "io/picture/ticks.hpp"

namespace clabi::detail::picture {
namespace {

/// Even samples of viridis, by Smith, van der Walt and Firing (CC0), whose lightness rises evenly.
/// Its last sixteenth is left out, being too pale for a line on white.
constexpr std::array<Color, 16> viridis{0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d,
                                        0x2c728e, 0x26828e, 0x21918c, 0x1fa088, 0x28ae80, 0x3fbc73,
                                        0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219};

constexpr Color no_value = 0x999999;

}  // namespace

ColorScale::ColorScale(std::vector<double> sample, bool are_sizes) {
  std::erase_if(sample, [](double value) { return !std::isfinite(value); });
  is_empty_ = sample.empty();
  if (is_empty_) return;
  std::ranges::sort(sample);
  const auto quantile = [&](double part) {
    return sample[static_cast<std::size_t>(
        std::lround(part * static_cast<double>(sample.size() - 1)))];
  };
  const double least = sample.front();
  const double greatest = sample.back();
  // Less than this is the rounding of floats.
  const auto is_constant = [&] { return high_ - low_ <= 1e-5 * std::abs(high_); };
  low_ = quantile(0.01);
  high_ = quantile(0.99);
  const double near = 0.1 * (high_ - low_);
  const bool is_mostly_constant = is_constant();
  if (is_mostly_constant || low_ - least < near) low_ = least;
  if (is_mostly_constant || greatest - high_ < near) high_ = greatest;
  if (is_constant()) {
    const double margin = high_ != 0 ? 0.1 * std::abs(high_) : 1;
    low_ = are_sizes && high_ == 0 ? 0 : low_ - margin;
    high_ += margin;
  } else if (are_sizes && quantile(0.05) > 0 && quantile(0.5) < 0.08 * high_) {
    is_logarithmic_ = true;
    low_ = std::max(quantile(0.05), 1e-6 * high_);
  } else if (low_ > 0 && low_ < near) {
    low_ = 0;
  }
  has_lower_ = least < low_;
  has_higher_ = greatest > high_;
}

double ColorScale::level(double value) const {
  const double held = std::clamp(value, low_, high_);
  return is_logarithmic_ ? std::log(held / low_) / std::log(high_ / low_)
                         : (held - low_) / (high_ - low_);
}

Color ColorScale::color_at(double level) {
  if (std::isnan(level)) return no_value;
  const double place = std::clamp(level, 0.0, 1.0) * (viridis.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), viridis.size() - 2);
  return mixed(viridis[below], viridis[below + 1], place - static_cast<double>(below));
}

void ColorScale::draw_bar(Drawing& drawing, const std::string& name, const Rectangle& plot) const {
  if (is_empty_) return;
  constexpr double width = 13;
  constexpr int bands = 128;
  // A pointed end says that there are values beyond it.
  const double upper_tip = has_higher_ ? width : 0;
  const double lower_tip = has_lower_ ? width : 0;
  const double middle = (plot.min.y + plot.max.y) / 2;
  const double half = std::max(plot.size().y, 150.0) / 2;
  const double top = middle - half + upper_tip;
  const double bottom = middle + half - lower_tip;
  const double left = std::ceil(drawing.bounds().max.x) + 14;
  const double right = left + width;
  const Spot peak{left + width / 2, top - upper_tip};
  const Spot foot{left + width / 2, bottom + lower_tip};
  const std::array<Spot, 7> outline{
      {peak, {right, top}, {right, bottom}, foot, {left, bottom}, {left, top}, peak}};
  drawing.fill(outline, color_at(0));
  // Each band lies over those below it, so that no seams show.
  for (int band = 1; band < bands; ++band) {
    const double y = std::lerp(bottom, top, 1.0 * band / bands);
    drawing.fill(std::array<Spot, 5>{{peak, {right, top}, {right, y}, {left, y}, {left, top}}},
                 color_at((band + 0.5) / bands));
  }
  drawing.stroke(outline, ink, 0.7);
  const Spot run{0, top - bottom};
  draw_ruler(
      drawing,
      is_logarithmic_ ? logarithmic_ruler(name, low_, high_) : linear_ruler(name, low_, high_, run),
      {right, bottom}, run, {1, 0});
}

}  // namespace clabi::detail::picture
