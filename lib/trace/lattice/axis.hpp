#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "clabi/layout/vectors.hpp"
#include "trace/geometry.hpp"

namespace clabi::detail {

/// Where the values lie along one ascending axis of the local frame. Its cells run from one sample
/// to the next, so those of cell data join the centres of the grid's.
class Axis {
 public:
  Axis() = default;
  /// `points` of the grid, evenly spaced from `first` on.
  Axis(std::size_t points, double first, double spacing, Centering centering);
  /// The same for points anywhere.
  Axis(const std::vector<double>& points, Centering centering);

  std::size_t samples() const { return samples_; }
  double start(std::size_t sample) const;
  /// The last sample's cell is the one that leads back to the first on a periodic axis.
  double width(std::size_t cell) const;
  /// How far the grid reaches past the outer samples, in outer cells.
  double margin_low() const { return reach_low_ / width(0); }
  double margin_high() const { return reach_high_ / width(last_cell()); }
  /// The greatest ratio of the widths of two cells that touch.
  double steepest_change() const;

  /// Makes the cell after the last sample end a period after the first.
  void close_at(double period) { spacing_ = first_ + period - start(samples_ - 1); }
  /// Makes the domain end at a position that is at most a cell past an outer sample, and says at
  /// which end: 0 or 1. It changes nothing for any other position.
  std::optional<std::size_t> reach(double position);

  Period period_of(std::size_t cells) const;
  /// Linear within each cell. Past the ends, the outer cells go on unless the axis wraps.
  double index_at(double position, const Period& period) const;
  /// Appends each cell's start and width, as the kernels read them. Returns the cells in use.
  std::size_t tabulate(double period_length, std::vector<float2>& table) const;

 private:
  std::size_t last_cell() const { return samples_ > 1 ? samples_ - 2 : 0; }

  std::size_t samples_ = 1;
  double first_ = 0;
  /// Of all cells, or with `starts_` of just the last.
  double spacing_ = 1;
  std::vector<double> starts_;
  double reach_low_ = 0;
  double reach_high_ = 0;
};

}  // namespace clabi::detail
