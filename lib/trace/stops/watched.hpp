#pragma once

// The numbers that the kernel watches for thresholds: three at each sample, each of which is above
// 0 where its threshold is passed.

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "clabi/trace/options.hpp"
#include "field/storage.hpp"

namespace clabi::detail {

/// Throws InputError unless the field has the threshold's array, with one component.
std::shared_ptr<const FieldArray> watched_array(const VectorField& field,
                                                const Threshold& threshold);

/// Gives one threshold's number at each of its array's own points or cells.
HostArray<float> excess_over(const VectorField& field, const Threshold& threshold);

/// Gives all three at each of a grid's vectors. An array that lies elsewhere is averaged there.
HostArray<float> watched_on_grid(const VectorField& field, std::span<const Threshold> thresholds);

/// Keeps the numbers of the last thresholds on the device.
template <class Held>
struct Watched {
  template <class Make>
  const Held& of(std::span<const Threshold> wanted, const Make& make) {
    const auto key = [](const Threshold& each) {
      return std::tie(each.array, each.side, each.value);
    };
    if (!std::ranges::equal(wanted, thresholds, {}, key, key)) {
      held = make();
      thresholds.assign(wanted.begin(), wanted.end());
    }
    return held;
  }

  std::vector<Threshold> thresholds;
  Held held;
};

}  // namespace clabi::detail
