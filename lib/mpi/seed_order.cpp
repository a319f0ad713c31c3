#include "mpi/seed_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace clabi::mpi::detail {
namespace {

struct SpreadAxis {
  std::size_t axis;
  double low;
  double extent;
};

/// The axes along which the seeds differ. The outermost few are left out of the extent, so that a
/// stray seed does not crowd all others into one bin.
std::vector<SpreadAxis> spread_of(std::span<const Point> seeds) {
  constexpr std::size_t samples = 1024;
  std::vector<SpreadAxis> spread;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    for (std::size_t i = 0; i < samples && !seeds.empty(); ++i) {
      // A prime stride falls in step with no lattice.
      const double value = seeds[i * 2'654'435'761U % seeds.size()][axis];
      if (std::isfinite(value)) values.push_back(value);
    }
    if (values.empty()) continue;
    std::ranges::sort(values);
    const std::size_t strays = values.size() / 128;
    const double extent = values[values.size() - 1 - strays] - values[strays];
    if (extent > 0) spread.push_back({axis, values[strays], extent});
  }
  return spread;
}

}  // namespace

std::vector<std::uint64_t> morton_order(std::span<const Point> seeds) {
  constexpr std::size_t key_bits = 18;
  const std::vector<SpreadAxis> spread = spread_of(seeds);
  const std::size_t axes = std::max<std::size_t>(spread.size(), 1);
  const std::size_t bits = std::min<std::size_t>(key_bits, std::bit_width(seeds.size())) / axes;
  // A bin's bits, with room between them for the other axes'.
  std::vector<std::uint32_t> spaced(std::size_t{1} << bits);
  for (std::uint32_t bin = 1; bin < spaced.size(); ++bin)
    spaced[bin] = spaced[bin / 2] << axes | bin % 2;

  const auto bins = static_cast<double>(spaced.size());
  std::vector<std::uint32_t> keys(seeds.size());
  std::vector<std::size_t> starts((std::size_t{1} << (bits * axes)) + 1);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    for (std::size_t k = 0; k < spread.size(); ++k) {
      const double bin = (seeds[i][spread[k].axis] - spread[k].low) / spread[k].extent * bins;
      if (bin > 0) keys[i] |= spaced[static_cast<std::size_t>(std::min(bin, bins - 1))] << k;
    }
    ++starts[keys[i] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint64_t> order(seeds.size());
  for (std::size_t i = 0; i < seeds.size(); ++i) order[starts[keys[i]]++] = i;
  return order;
}

std::uint64_t digest_of(std::span<const Point> seeds) {
  std::uint64_t digest = seeds.size();
  for (const Point& seed : seeds) {
    for (const double value : seed)
      digest = std::rotl((digest ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15U, 29);
  }
  return digest;
}

}  // namespace clabi::mpi::detail
