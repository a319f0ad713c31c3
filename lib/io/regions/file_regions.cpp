#include "io/regions/file_regions.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "field/storage.hpp"
#include "support/arithmetic.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

double largest_in(const Tile& tile) {
  if (const auto* floats = std::get_if<std::span<const float>>(&tile.numbers))
    return survey_floats(*floats).largest;
  return largest_finite(std::get<std::span<const double>>(tile.numbers));
}

/// No other value of the region lies between those of the part.
bool is_unbroken(const Region& part, const Region& region) {
  auto last = part.first;
  for (std::size_t axis = 0; axis < 3; ++axis) last[axis] += part.count[axis] - 1;
  return place_in(region, last) + 1 == place_in(region, part.first) + part.size();
}

}  // namespace

FileRegions::FileRegions(FieldSource& source, Recipe recipe, std::size_t cache,
                         std::optional<RegionMasks> masks)
    : recipe_(std::move(recipe)),
      masks_(std::move(masks)),
      whole_{{}, sample_shape(source, recipe_.centering)},
      order_(source.order(recipe_.arrays.front())) {
  for (const std::size_t array : recipe_.arrays) {
    arrays_.push_back(without_fill(source.tiles(array, cache), recipe_.fill_value));
  }
  std::stable_partition(order_.begin(), order_.end(),
                        [&](std::size_t axis) { return whole_.count[axis] > 1; });
}

double FileRegions::fill(const Region& part, const Region& region, double unit, bool measures,
                         std::span<float> out) const {
  const double factor = recipe_.scale / unit;
  const std::size_t width = recipe_.width;
  if (arrays_.size() == 1 && factor == 1 && !recipe_.lacks_last &&
      std::ranges::is_sorted(recipe_.places) && is_unbroken(part, region)) {
    const auto to = out.subspan(width * place_in(region, part.first), width * part.size());
    if (arrays_.front()->copy_floats(part, to)) return measures ? survey_floats(to).largest : 0;
  }
  double largest = 0;
  for (std::size_t array = 0; array < arrays_.size(); ++array) {
    const auto* places = &recipe_.places[array];
    const auto put = [to = out.data(), places, width, factor](
                         std::size_t place, std::size_t component, double number) {
      to[width * place + places[component]] = static_cast<float>(number * factor);
    };
    arrays_[array]->read(part, [&](const Tile& tile) {
      if (measures) largest = std::max(largest, largest_in(tile));
      for_each_in_tile(tile, region, put);
    });
  }
  return largest;
}

double FileRegions::read(const Region& region, double unit, std::span<float> out) const {
  if (region.size() == 0) return 0;
  out = out.first(recipe_.width * region.size());
  const double largest = fill(region, region, unit, true, out);
  recipe_.finish(out);
  if (masks_) masks_->apply(region, out);
  return largest * recipe_.greatest_factor();
}

double FileRegions::read_all(double unit, std::span<float> out) const {
  const bool measures =
      recipe_.greatest_factor() != 1 || !std::ranges::all_of(arrays_, &TileReader::holds_floats);
  std::size_t slowest = 0;
  for (const std::size_t axis : order_) {
    if (whole_.count[axis] > 1) slowest = axis;
  }
  // Slices along x share cache lines, so threads take many at a time.
  const std::size_t thickness = slowest == 0 ? 32 : 1;
  const std::size_t length = whole_.count[slowest];
  const std::size_t grain = divide_up(std::size_t{1} << 20U, out.size() / length * thickness);
  std::mutex mutex;
  double largest = 0;
  parallel_for(divide_up(length, thickness), grain, [&](std::size_t first, std::size_t end) {
    Region part = whole_;
    part.first[slowest] = first * thickness;
    part.count[slowest] = std::min(end * thickness, length) - first * thickness;
    const double found = fill(part, whole_, unit, measures, out);
    const std::lock_guard lock(mutex);
    largest = std::max(largest, found);
  });
  recipe_.finish(out);
  return largest * recipe_.greatest_factor();
}

}  // namespace clabi::detail
