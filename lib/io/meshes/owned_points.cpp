#include "io/meshes/owned_points.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

using LatticeShape = std::array<std::size_t, 3>;

/// Returns false if a float would change any of the numbers.
bool copy_as_floats(std::span<const double> numbers, float* to) {
  constexpr double largest = std::numeric_limits<float>::max();
  std::size_t changed = 0;
  for (const double number : numbers) {
    *to = static_cast<float>(std::clamp(number, -largest, largest));
    changed += static_cast<double>(*to++) != number ? 1 : 0;
  }
  return changed == 0;
}

LatticeShape common_shape(std::span<const CoordinateArray> arrays) {
  LatticeShape shape{1, 1, 1};
  std::size_t coordinates = 0;
  for (const CoordinateArray& array : arrays) {
    coordinates += array.names.size();
    bool fits = coordinates <= 3 && array.shape.size() <= 3;
    for (std::size_t i = 0; fits && i < array.shape.size(); ++i) {
      if (shape[i] == 1) shape[i] = array.shape[i];
      fits = array.shape[i] == 1 || array.shape[i] == shape[i];
    }
    if (fits) continue;
    throw InputError(failure("invalid_coordinates",
                             "{} does not fit the other coordinates; a curvilinear grid has up to "
                             "three, with one shape of up to three indices",
                             array.names.front()));
  }
  return sample_shape(Grid{.shape = shape}, Centering::points);
}

/// Stores one array's numbers at every point that they hold for.
void spread_coordinates(const CoordinateArray& array, std::span<const std::size_t> axes,
                        const LatticeShape& shape, OwnedPoints& points) {
  array.read([&](std::size_t index, std::span<const double> numbers) {
    for (const double& number : numbers) {
      const std::size_t axis = axes[index % axes.size()];
      std::size_t rest = index++ / axes.size();
      LatticeShape low{};
      LatticeShape high = shape;
      for (const std::size_t i : array.storage_order) {
        if (array.shape[i] == 1) continue;
        low[i] = rest % shape[i];
        high[i] = low[i] + 1;
        rest /= shape[i];
      }
      for (std::size_t k = low[2]; k < high[2]; ++k) {
        for (std::size_t j = low[1]; j < high[1]; ++j) {
          for (std::size_t i = low[0]; i < high[0]; ++i)
            points.put(3 * (i + shape[0] * (j + shape[1] * k)) + axis, {&number, 1});
        }
      }
    }
  });
}

}  // namespace

void OwnedPoints::put(std::size_t first, std::span<const double> numbers) {
  if (numbers.empty()) return;
  if (doubles_.size() == 0) {
    if (floats_.size() == 0) {
      floats_.resize(3 * count_);
      std::ranges::fill(floats_.span(), 0.0F);
    }
    if (copy_as_floats(numbers, &floats_.span()[first])) return;
    doubles_.resize(3 * count_);
    std::ranges::copy(floats_.span(), doubles_.span().begin());
    floats_ = {};
  }
  std::ranges::copy(numbers, doubles_.span().subspan(first).begin());
}

NumberSink OwnedPoints::sink() {
  return [this](std::size_t first, std::span<const double> numbers) { put(first, numbers); };
}

void OwnedPoints::read(const NumberSink& sink) const {
  if (doubles_.size() > 0) return sink(0, doubles_.span());
  constexpr std::size_t run = 3072;
  std::vector<double> numbers;
  for (std::size_t first = 0; first < floats_.size(); first += run) {
    const auto part = floats_.span().subspan(first, std::min(run, floats_.size() - first));
    numbers.assign(part.begin(), part.end());
    sink(first, numbers);
  }
}

PointsView OwnedPoints::view() const {
  return doubles_.size() > 0 ? PointsView(doubles_.span()) : PointsView(floats_.span());
}

MeshBlock curvilinear_block(std::span<const CoordinateArray> arrays, const AxisSequence& axes) {
  const LatticeShape shape = common_shape(arrays);
  auto points = std::make_shared<OwnedPoints>(shape[0] * shape[1] * shape[2]);
  std::size_t done = 0;
  for (const CoordinateArray& array : arrays) {
    const std::size_t width = array.names.size();
    if (width == 3 && axes == AxisSequence{0, 1, 2} &&
        std::ranges::is_sorted(array.storage_order)) {
      array.read(points->sink());
    } else {
      spread_coordinates(array, std::span(axes).subspan(done, width), shape, *points);
    }
    done += width;
  }
  return {CurvilinearGrid{shape, points->view()}, {}, points};
}

Mesh curvilinear_mesh(std::span<const CoordinateArray> arrays, const AxisSequence& axes) {
  return Mesh::view(std::vector<MeshBlock>(1, curvilinear_block(arrays, axes)));
}

}  // namespace clabi::detail
