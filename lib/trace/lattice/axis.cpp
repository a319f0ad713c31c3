#include "trace/lattice/axis.hpp"

#include <algorithm>
#include <cmath>

namespace clabi::detail {

Axis::Axis(std::size_t points, double first, double spacing, Centering centering)
    : samples_(points), first_(first), spacing_(spacing) {
  if (centering == Centering::points || points == 1) return;
  --samples_;
  reach_low_ = reach_high_ = spacing / 2;
  first_ += reach_low_;
}

Axis::Axis(const std::vector<double>& points, Centering centering) : starts_(points) {
  if (points.size() > 1) {
    const double low = points[1] - points[0];
    const double high = points.back() - points[points.size() - 2];
    spacing_ = (low + high) / 2;
    if (centering == Centering::cells) {
      starts_.pop_back();
      for (std::size_t i = 0; i < starts_.size(); ++i) starts_[i] = (points[i] + points[i + 1]) / 2;
      reach_low_ = low / 2;
      reach_high_ = high / 2;
    }
  }
  samples_ = starts_.size();
  first_ = starts_.front();
}

double Axis::start(std::size_t sample) const {
  return starts_.empty() ? first_ + static_cast<double>(sample) * spacing_ : starts_[sample];
}

double Axis::width(std::size_t cell) const {
  return cell + 1 < starts_.size() ? starts_[cell + 1] - starts_[cell] : spacing_;
}

double Axis::steepest_change() const {
  double steepest = 1;
  for (std::size_t cell = 0; cell < starts_.size(); ++cell) {
    const double ratio = width(cell) / width((cell + 1) % samples_);
    steepest = std::max({steepest, ratio, 1 / ratio});
  }
  return steepest;
}

std::optional<std::size_t> Axis::reach(double position) {
  const std::array past{first_ - position, position - start(samples_ - 1)};
  for (std::size_t end = 0; end < 2; ++end) {
    const double cells = past[end] / width(end * last_cell());
    if (cells < -0.01 || cells > 1.01) continue;
    (end == 0 ? reach_low_ : reach_high_) = std::max(past[end], 0.0);
    return end;
  }
  return std::nullopt;
}

Period Axis::period_of(std::size_t cells) const {
  return {cells, start(cells - 1) + width(cells - 1) - first_};
}

double Axis::index_at(double position, const Period& period) const {
  if (starts_.empty() || !std::isfinite(position)) return (position - first_) / spacing_;
  const double turns = period.cells > 0 ? std::floor((position - first_) / period.length) : 0;
  position -= turns * period.length;
  // Seeds come in no order, so the branches of std::upper_bound would mostly be mispredicted.
  std::size_t cell = 0;
  for (std::size_t left = period.cells > 0 ? period.cells : last_cell() + 1; left > 1;
       left -= left / 2)
    cell += static_cast<std::size_t>(starts_[cell + left / 2] <= position) * (left / 2);
  return turns * static_cast<double>(period.cells) + static_cast<double>(cell) +
         (position - starts_[cell]) / width(cell);
}

std::size_t Axis::tabulate(double period_length, std::vector<float2>& table) const {
  for (std::size_t cell = 0; cell < samples_; ++cell)
    table.push_back({static_cast<float>(start(cell)), static_cast<float>(width(cell))});
  const double across = first_ + period_length - start(samples_ - 1);
  if (period_length == 0) return last_cell() + 1;
  if (across < 0.02 * width(last_cell())) {
    // More than the first layer may come again.
    std::size_t cells = last_cell() + 1;
    while (cells > 1 && start(cells - 1) > first_ + period_length - 0.02 * width(cells - 1))
      --cells;
    return cells;
  }
  table.back().y = static_cast<float>(across);
  return samples_;
}

}  // namespace clabi::detail
