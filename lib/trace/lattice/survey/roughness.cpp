// A linear cell misses a smooth field by an eighth of its second difference. A step across several
// cells samples that miss at random, and no estimate of its error can see it. A wall, a thin layer
// and noise all show in the same measure.

#include "trace/lattice/survey/roughness.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <vector>

#include "support/arithmetic.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

/// Magnitudes order as their bits do, and NaN comes last.
std::int32_t magnitude_bits(float value) { return std::bit_cast<std::int32_t>(std::abs(value)); }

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
      const std::int32_t sum = magnitude_bits(second(i, right) + second(i, up) + second(i, back));
      bends[i] = std::max(bends[i], sum);
      sizes[i] = std::max(sizes[i], std::abs(row[i]));
    };
    for (std::ptrdiff_t i = 0; i < 3; ++i) {
      take(i, 0);
      take(floats - 1 - i, 0);
    }
    for (std::ptrdiff_t i = 3; i < floats - 3; ++i) take(i, 3);
  }

  float bend_at(std::size_t i) const {
    return std::bit_cast<float>(std::min(bend[i], magnitude_bits(HUGE_VALF)));
  }

  std::vector<std::int32_t> bend;
  std::vector<float> size;
};

}  // namespace

Shape roughness_boxes(const LocalFrame& frame) {
  Shape boxes = frame.field.shape();
  for (std::size_t& count : boxes) count = std::max<std::size_t>(count / roughness_box, 1);
  return boxes;
}

void measure_boxes(const LocalFrame& frame, const Shape& first, std::span<BoxRoughness> boxes) {
  const Shape shape = frame.field.shape();
  const Shape counts = roughness_boxes(frame);
  const auto start_of = [&](std::size_t axis, std::size_t box) {
    return box < counts[axis] ? box * roughness_box : shape[axis];
  };
  // The region has the boxes' points, and one more on each side.
  Region region;
  Shape begin{};
  Shape end{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t low = start_of(axis, first[axis]);
    const std::size_t high = start_of(axis, first[axis] + (axis == 0 ? boxes.size() : 1));
    begin[axis] = std::min<std::size_t>(low, 1);
    end[axis] = begin[axis] + high - low;
    region.first[axis] = low - begin[axis];
    region.count[axis] = std::min(high + 1, shape[axis]) - region.first[axis];
  }
  const std::span<const float> all = frame.vectors->values(false).in_place;
  const Shape held = all.empty() ? region.count : shape;
  const std::size_t row = 3 * held[0];
  const std::size_t layer = row * held[1];
  const float* vectors = nullptr;
  if (all.empty()) {
    const std::span<float> copy = scratch_floats(3 * region.size());
    frame.vectors->read(region, copy);
    vectors = copy.data();
  } else {
    vectors = &all[3 * region.first[0] + row * region.first[1] + layer * region.first[2]];
  }

  const auto stride = [](std::size_t i, std::size_t count, std::size_t floats) {
    return static_cast<std::ptrdiff_t>(i > 0 && i + 1 < count ? floats : 0);
  };
  RowMaxima maxima(3 * region.count[0]);
  for (std::size_t z = begin[2]; z < end[2]; ++z) {
    for (std::size_t y = begin[1]; y < end[1]; ++y) {
      maxima.add(&vectors[y * row + z * layer], stride(y, region.count[1], row),
                 stride(z, region.count[2], layer));
    }
  }

  const std::array<float, 3> per_cell{frame.grid.reciprocalSpacingX * frame.unit_length,
                                      frame.grid.reciprocalSpacingY * frame.unit_length,
                                      frame.grid.reciprocalSpacingZ * frame.unit_length};
  for (std::size_t n = 0; n < boxes.size(); ++n) {
    const auto float_at = [&](std::size_t box) { return 3 * (start_of(0, box) - region.first[0]); };
    BoxRoughness box;
    for (std::size_t i = float_at(first[0] + n); i < float_at(first[0] + n + 1); ++i) {
      box.miss = std::max(box.miss, maxima.bend_at(i) / 8 * per_cell[i % 3]);
      box.size = std::max(box.size, maxima.size[i] * per_cell[i % 3]);
    }
    boxes[n] = box;
  }
}

double roughness_of(const LocalFrame& frame, double enough) {
  const Shape counts = roughness_boxes(frame);
  std::vector<double> rows(counts[1] * counts[2]);
  std::atomic<bool> has_enough = false;
  const std::size_t row_size =
      std::max<std::size_t>(Region{{}, frame.field.shape()}.size() / rows.size(), 1);
  parallel_for(rows.size(), divide_up(4 * cached_values, row_size),
               [&](std::size_t begin, std::size_t end) {
                 std::vector<BoxRoughness> boxes(counts[0]);
                 for (std::size_t i = begin; i < end && !has_enough; ++i) {
                   measure_boxes(frame, {0, i % counts[1], i / counts[1]}, boxes);
                   for (const BoxRoughness& box : boxes)
                     rows[i] = std::max(rows[i], box.relative());
                   if (rows[i] > enough) has_enough = true;
                 }
               });
  return std::ranges::max(rows);
}

double usual_roughness_of(const LocalFrame& frame) {
  const Shape counts = roughness_boxes(frame);
  std::vector<double> found;
  for (std::size_t i = 0; i < 27; ++i) {
    const auto middle = [&](std::size_t axis, std::size_t third) {
      return (2 * (third % 3) + 1) * counts[axis] / 6;
    };
    BoxRoughness box;
    measure_boxes(frame, {middle(0, i), middle(1, i / 3), middle(2, i / 9)}, {&box, 1});
    // Long steps gain nothing where the flow is still or invalid.
    found.push_back(box.size > 0 && std::isfinite(box.miss) ? box.relative() : HUGE_VAL);
  }
  std::ranges::sort(found);
  return found[found.size() / 2];
}

}  // namespace clabi::detail
