#include "io/picture/line_sample.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clabi::detail::picture {
namespace {

/// At least n for one seed in 2^n. Every 2^nth seed would be a few planes of a lattice, so the
/// number is mixed first, as SplitMix64 does it.
std::uint8_t rank_of(std::uint64_t seed) {
  std::uint64_t mix = (seed + 1) * 0x9e3779b97f4a7c15U;
  mix = (mix ^ mix >> 30U) * 0xbf58476d1ce4e5b9U;
  mix = (mix ^ mix >> 27U) * 0x94d049bb133111ebU;
  return static_cast<std::uint8_t>(std::min(std::countl_zero(mix), 62));
}

}  // namespace

LineSample::LineSample(std::uint64_t most_points)
    : most_points_(most_points), data_(&FieldAccess::recycle(lines_)) {}

void LineSample::add(const Streamlines& batch, Attributes attributes) {
  const auto offsets = batch.offsets();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    for (std::size_t n = 0, rank = rank_of(seed_count_ + i); n <= rank; ++n)
      points_after_[n] += offsets[i + 1] - offsets[i];
  }
  const std::size_t before = halvings_;
  while (points_after_[halvings_] > most_points_ && points_after_[halvings_ + 1] > 0) ++halvings_;
  if (halvings_ > before) drop_lower_ranks();

  data_->to_world = batch.to_world();
  for (const Attribute& attribute : attributes.subspan(data_->attributes.size()))
    data_->attributes.push_back({attribute.name, attribute.components, {}});
  for (std::size_t i = 0; i < batch.size(); ++i)
    keep(batch, attributes, i, rank_of(seed_count_ + i));
  seed_count_ += batch.size();
}

void LineSample::keep(const Streamlines& from, Attributes attributes, std::size_t line,
                      std::uint8_t rank) {
  const auto points = from.line(line);
  if (rank < halvings_ || points.empty()) return;
  std::ranges::copy(points, data_->points.extend(points.size()).begin());
  data_->offsets.extend(1)[0] = data_->points.size();
  data_->summaries.extend(1)[0] = from.summaries()[line];
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const std::size_t width = attributes[i].components;
    const auto values =
        attributes[i].values.subspan(from.offsets()[line] * width, points.size() * width);
    std::ranges::copy(values, data_->attributes[i].values.extend(values.size()).begin());
  }
  ranks_.push_back(rank);
}

void LineSample::drop_lower_ranks() {
  const Streamlines old = std::exchange(lines_, {});
  const std::vector<Attribute> attributes = old.attributes();
  const std::vector<std::uint8_t> ranks = std::exchange(ranks_, {});
  data_ = &FieldAccess::recycle(lines_);
  for (const Attribute& attribute : attributes)
    data_->attributes.push_back({attribute.name, attribute.components, {}});
  for (std::size_t i = 0; i < old.size(); ++i) keep(old, attributes, i, ranks[i]);
}

}  // namespace clabi::detail::picture
