#pragma once

#include <cstdint>
#include <vector>

#include "clabi/field/piece_sink.hpp"
#include "streamlines/ranks/world.hpp"

namespace clabi::tools {

/// Brings the ranks' lines to rank 0 in the order of their seeds, for the files that are not
/// written in pieces.
class LineGatherer : public PieceSink {
 public:
  void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) override;

  /// Every rank calls it once the `count` seeds from number `first` on are traced. Rank 0, which
  /// must have traced one of them, gets their lines.
  Streamlines gather(const World& world, std::uint64_t first, std::size_t count);

  /// Of all ranks, in the last gather().
  std::uint64_t bytes_gathered() const { return bytes_gathered_; }

 private:
  Streamlines in_order(const std::vector<std::vector<char>>& parcels, std::uint64_t first,
                       std::size_t count) const;

  /// For each line a head, its points and the values of each attribute.
  std::vector<char> parcel_;
  Transform to_world_;
  /// Their values are not kept alive.
  std::vector<Attribute> attributes_;
  std::uint64_t bytes_gathered_ = 0;
};

}  // namespace clabi::tools
