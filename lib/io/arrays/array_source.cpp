#include "io/arrays/array_source.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "field/storage.hpp"
#include "io/regions/stored_tiles.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// The array itself if its components lie side by side, or else each of them.
std::vector<StoredArray> parts_in_step(const StoredArray& array, std::size_t component) {
  if (component == std::string::npos) return {array};
  const auto is_slower = [&](std::size_t i) {
    return array.shape[i] == 1 || array.strides[i] >= array.strides[component];
  };
  if (std::ranges::all_of(array.by_speed(), is_slower)) return {array};
  std::vector<StoredArray> parts;
  for (std::size_t i = 0; i < array.shape[component]; ++i)
    parts.push_back(array.slice(component, i));
  return parts;
}

}  // namespace

void ArraySource::add(StoredArray array, std::string roles, Centering centering, std::size_t time) {
  if (const std::size_t at = roles.find('t'); at != std::string::npos) {
    array = array.slice(at, time);
    roles.erase(at, 1);
  }
  const std::size_t component = roles.find('c');
  arrays.push_back(
      {array.name, component == std::string::npos ? 1 : array.shape[component], centering});
  laid_.push_back({std::move(array), std::move(roles)});
}

void ArraySource::warn_of_unit_spacing(const std::vector<char>& axes) {
  say(warning(
      "no_coordinates",
      "the file has no coordinates for {}, so the spacing is 1; {} and {} can place the grid",
      fmt::to_string(fmt::join(axes, ", ")), Option{"spacing"}, Option{"origin"}));
}

void ArraySource::read(std::size_t array, const NumberSink& sink) {
  constexpr std::size_t samples_a_run = 2048;
  const Laid& laid = laid_[array];
  std::vector<NumberCursor> cursors;
  for (const StoredArray& part : parts_in_step(laid.array, laid.roles.find('c'))) {
    cursors.emplace_back(part);
  }
  const std::size_t total = laid.array.size();
  std::vector<double> run;
  std::vector<double> part;
  for (std::size_t first = 0; first < total; first += run.size()) {
    run.resize(std::min(samples_a_run * arrays[array].components, total - first));
    part.resize(run.size() / cursors.size());
    for (std::size_t c = 0; c < cursors.size(); ++c) {
      cursors[c].read(part);
      for (std::size_t i = 0; i < part.size(); ++i) run[i * cursors.size() + c] = part[i];
    }
    sink(first, run);
  }
  cursors.back().finish();
}

AxisSequence ArraySource::order(std::size_t array) const {
  const Laid& laid = laid_[array];
  std::vector<std::size_t> moving;
  for (const std::size_t i : laid.array.by_speed()) {
    if (laid.roles[i] != 'c' && laid.array.shape[i] > 1) {
      moving.push_back(static_cast<std::size_t>(laid.roles[i] - 'x'));
    }
  }
  if (std::ranges::is_sorted(moving)) return {0, 1, 2};
  if (moving.size() == 2) moving.push_back(3 - moving[0] - moving[1]);
  return {moving[0], moving[1], moving[2]};
}

std::unique_ptr<TileReader> ArraySource::tiles(std::size_t array, std::size_t /*cache*/) {
  const auto& [stored, roles] = laid_[array];
  if (!stored.plain_file) throw ReadOnlyWhole("its numbers are compressed or written as text");
  StoredLayout layout{{*stored.plain_file, stored.plain_start + stored.offset, stored.type.number,
                       stored.type.order},
                      {{}, sample_shape(grid, arrays[array].centering)},
                      arrays[array].components};
  for (std::size_t i = 0; i < roles.size(); ++i)
    layout.strides.at(std::string_view("xyzc").find(roles[i])) = stored.strides[i];
  return stored_tiles(std::move(layout));
}

bool ArraySource::prefers_tiles(std::size_t array) {
  return laid_[array].array.plain_file && !laid_[array].array.has_checksum;
}

}  // namespace clabi::detail
