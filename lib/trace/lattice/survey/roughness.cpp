// A linear cell misses a smooth field by an eighth of its second difference. A step across several
// cells samples that miss at random, and no estimate of its error can see it. A wall, a thin layer
// and noise all show in the same measure.

#include "trace/lattice/survey/roughness.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "support/arithmetic.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

/// The miss is compared with the greatest speed in boxes of this many points a side.
constexpr std::size_t box_side = 8;

/// The greatest second difference and the greatest value of each float in a row, over several rows.
struct RowMaxima {
  explicit RowMaxima(std::size_t floats) : bend(floats), size(floats) {}

  /// `up` and `back` lead to the neighbouring rows, and are 0 where a row lacks one.
  void add(const float* row, std::ptrdiff_t up, std::ptrdiff_t back) {
    const auto floats = std::ssize(size);
    const auto second = [row](std::ptrdiff_t i, std::ptrdiff_t stride) {
      return std::abs(row[i - stride] - 2 * row[i] + row[i + stride]);
    };
    const auto take = [&, bends = bend.data(), sizes = size.data()](std::ptrdiff_t i,
                                                                    std::ptrdiff_t right) {
      bends[i] = std::max(bends[i], second(i, right) + second(i, up) + second(i, back));
      sizes[i] = std::max(sizes[i], std::abs(row[i]));
    };
    for (std::ptrdiff_t i = 0; i < 3; ++i) {
      take(i, 0);
      take(floats - 1 - i, 0);
    }
    for (std::ptrdiff_t i = 3; i < floats - 3; ++i) take(i, 3);
  }

  std::vector<float> bend;
  std::vector<float> size;
};

/// Measures the row of boxes whose first point is in row `j` of layer `k`.
double roughness_of_boxes(const LocalFrame& frame, std::size_t j, std::size_t k) {
  const Shape shape = frame.field.shape();
  const auto before = [](std::size_t i) { return i - std::min<std::size_t>(i, 1); };
  const Region region{{0, before(j), before(k)},
                      {shape[0], std::min(j + box_side + 1, shape[1]) - before(j),
                       std::min(k + box_side + 1, shape[2]) - before(k)}};
  const std::span<float> vectors = scratch_floats(3 * region.size());
  frame.vectors->read(region, vectors);

  const std::size_t row = 3 * shape[0];
  const std::size_t layer = row * region.count[1];
  const auto stride = [](std::size_t i, std::size_t count, std::size_t floats) {
    return static_cast<std::ptrdiff_t>(i > 0 && i + 1 < count ? floats : 0);
  };
  RowMaxima maxima(row);
  // The rows around the boxes count too, so that a box at the grid's edge is not just one row.
  for (std::size_t z = 0; z < region.count[2]; ++z) {
    for (std::size_t y = 0; y < region.count[1]; ++y) {
      maxima.add(&vectors[y * row + z * layer], stride(y, region.count[1], row),
                 stride(z, region.count[2], layer));
    }
  }

  const std::array<double, 3> per_cell{frame.grid.reciprocalSpacingX, frame.grid.reciprocalSpacingY,
                                       frame.grid.reciprocalSpacingZ};
  double roughest = 0;
  for (std::size_t first = 0; first < shape[0]; first += box_side) {
    double bend = 0;
    double size = 0;
    for (std::size_t i = 3 * before(first); i < std::min(3 * (first + box_side), row); ++i) {
      bend = std::max(bend, maxima.bend[i] * per_cell[i % 3]);
      size = std::max(size, maxima.size[i] * per_cell[i % 3]);
    }
    if (bend > 0) roughest = std::max(roughest, bend / (8 * size));
  }
  return roughest;
}

}  // namespace

double roughness_of(const LocalFrame& frame, double enough) {
  const Shape shape = frame.field.shape();
  const std::size_t across = divide_up(shape[1], box_side);
  std::vector<double> rows(across * divide_up(shape[2], box_side));
  std::atomic<bool> has_enough = false;
  const std::size_t rows_for_a_thread =
      divide_up(4 * cached_values, shape[0] * box_side * std::min(shape[2], box_side));
  parallel_for(rows.size(), rows_for_a_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end && !has_enough; ++i) {
      rows[i] = roughness_of_boxes(frame, i % across * box_side, i / across * box_side);
      if (rows[i] > enough) has_enough = true;
    }
  });
  return std::ranges::max(rows);
}

}  // namespace clabi::detail
