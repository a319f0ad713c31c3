#include "io/picture/page/colors.hpp"

#include <algorithm>
#include <array>

namespace clabi::detail::picture {

ColorScale::ColorScale(std::vector<double> sample, ColorChoice choice)
    : choice_(std::move(choice)) {
  std::erase_if(sample, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(sample);
  is_empty_ = sample.empty();
  if (choice_.range) {
    low_ = (*choice_.range)[0];
    high_ = (*choice_.range)[1];
  } else if (!is_empty_) {
    fit(sample);
  }
  has_lower_ = !is_empty_ && sample.front() < low_;
  has_higher_ = !is_empty_ && sample.back() > high_;
  const bool has_both_signs = !choice_.are_sizes && std::min(-low_, high_) > 0.05 * (high_ - low_);
  const char* usual = has_both_signs                           ? "coolwarm"
                      : choice_.colored == Colored::pale_image ? "gray_r"
                                                               : "viridis";
  map_ = find_color_map(choice_.map.empty() ? usual : choice_.map).value();
}

void ColorScale::fit(std::span<const double> sorted) {
  const bool are_sizes = choice_.are_sizes;
  const auto quantile = [&](double part) {
    return sorted[static_cast<std::size_t>(
        std::lround(part * static_cast<double>(sorted.size() - 1)))];
  };
  const double least = sorted.front();
  const double greatest = sorted.back();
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
}

double ColorScale::level(double value) const {
  const double held = std::clamp(value, low_, high_);
  return is_logarithmic_ ? std::log(held / low_) / std::log(high_ / low_)
                         : (held - low_) / (high_ - low_);
}

Color ColorScale::color_at(double level) const {
  if (only_) return *only_;
  if (std::isnan(level)) return map_.no_value;
  double place = level;
  if (map_.diverges && low_ < 0 && high_ > 0)
    place = 0.5 + 0.5 * std::lerp(low_, high_, level) / std::max(-low_, high_);
  const Color color = map_.at(place);
  if (choice_.colored == Colored::pale_image)
    return mixed(color, paper, map_.diverges ? 0.55 : 0.7);
  // The middle of a diverging map would be too pale for a line.
  if (choice_.colored == Colored::lines && map_.diverges)
    return mixed(color, 0, 0.3 * (1 - std::abs(2 * place - 1)));
  return color;
}

Ruler ColorScale::ruler(double height) const {
  return is_logarithmic_ ? logarithmic_ruler(caption(), low_, high_)
                         : linear_ruler(caption(), low_, high_, {0, -height});
}

void ColorScale::draw_bar(Drawing& drawing, const Rectangle& plot) const {
  if (is_empty_) return;
  constexpr double width = 13;
  constexpr int bands = 128;
  // A pointed end says that there are values beyond it.
  const double upper_tip = has_higher_ ? width : 0;
  const double lower_tip = has_lower_ ? width : 0;
  const double middle = (plot.min.y + plot.max.y) / 2;
  const double half = std::max(plot.size().y, drawing.size() ? 80.0 : 150.0) / 2;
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
  draw_ruler(drawing, ruler(bottom - top), {right, bottom}, {0, top - bottom}, {1, 0});
}

}  // namespace clabi::detail::picture
