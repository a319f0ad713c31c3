#pragma once

// Holds a field that stays in its file against the same field read whole.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "field/storage.hpp"

namespace clabi::testing {

inline bool is_in_file(const VectorField& field) {
  const auto& reader = detail::FieldAccess::data(field).reader;
  return reader && reader->is_in_file();
}

/// All of it, its first and last value, and boxes of many sizes anywhere.
inline std::vector<detail::Region> some_regions(const std::array<std::size_t, 3>& shape) {
  std::vector<detail::Region> regions{
      {{}, shape}, {{}, {1, 1, 1}}, {{shape[0] - 1, shape[1] - 1, shape[2] - 1}, {1, 1, 1}}};
  std::minstd_rand random(static_cast<unsigned>(shape[0]));
  for (std::size_t i = 0; i < 48; ++i) {
    detail::Region& region = regions.emplace_back();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      region.first[axis] = random() % shape[axis];
      region.count[axis] = 1 + random() % std::min(shape[axis] - region.first[axis], 1 + i / 2);
    }
  }
  return regions;
}

inline std::string first_difference(std::span<const float> whole, double unit, std::size_t width,
                                    const std::array<std::size_t, 3>& shape,
                                    const detail::RegionReader& reader) {
  for (const auto& [first, count] : some_regions(shape)) {
    std::vector<float> found(width * count[0] * count[1] * count[2], -12345);
    const double largest = reader.read({first, count}, unit, found);
    for (std::size_t n = 0; n < found.size(); ++n) {
      const std::size_t i = first[0] + n / width % count[0];
      const std::size_t j = first[1] + n / width / count[0] % count[1];
      const std::size_t k = first[2] + n / width / count[0] / count[1];
      const float expected = whole[width * (i + shape[0] * (j + shape[1] * k)) + n % width];
      // A double that rounds up to a float may pass the largest by a little.
      const bool is_counted =
          !std::isnormal(expected) || std::abs(expected) * unit <= largest * (1 + 0x1p-23);
      if (std::bit_cast<std::uint32_t>(found[n]) == std::bit_cast<std::uint32_t>(expected) &&
          is_counted) {
        continue;
      }
      return fmt::format(
          "component {} at ({}, {}, {}) is {}, but {} in the {} values from ({}), whose largest is "
          "{}",
          n % width, i, j, k, expected, found[n], fmt::join(count, " x "), fmt::join(first, ", "),
          largest);
    }
  }
  return {};
}

/// Empty if the vectors and all arrays agree bit for bit.
inline std::string first_difference(const VectorField& whole, const VectorField& in_file) {
  using detail::FieldAccess;
  // A field that was given coordinates holds its vectors behind a reader.
  const double unit = FieldAccess::data(whole).components.unit;
  const detail::Region all{{}, whole.shape()};
  std::vector<float> vectors(3 * all.size());
  detail::vectors_of(whole)->read(all, unit, vectors);
  std::string difference =
      first_difference(vectors, unit, 3, whole.shape(), *FieldAccess::data(in_file).reader);
  for (std::size_t i = 0; i < FieldAccess::arrays(whole).size() && difference.empty(); ++i) {
    const detail::FieldArray& array = *FieldAccess::arrays(whole)[i];
    difference = first_difference(array.values.span(), 1, array.components,
                                  detail::sample_shape(whole.grid(), array.centering),
                                  *FieldAccess::arrays(in_file).at(i)->reader);
  }
  return difference;
}

}  // namespace clabi::testing
