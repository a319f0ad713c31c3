#pragma once

#include <vector>

#include "trace/lattice/survey/roughness.hpp"
#include "trace/paging/block_cache.hpp"

namespace clabi::detail {

/// The greatest BoxRoughness::miss of each box and those that touch it, on the device. An entry
/// depends on the field alone, so lines are the same however the field is held.
class RoughnessMap {
 public:
  RoughnessMap(Queue queue, const LocalFrame& frame);

  /// Gives the map, with the entries of all the field, or else of the blocks that `cache` holds.
  const Buffer<float>& covering(const BlockCache* cache);

 private:
  /// Calls visit(box's number) for the boxes that touch those of a region, and for its own.
  template <class Visit>
  void for_each_around(const Region& boxes, const Visit& visit) const;
  Region boxes_of(const Region& points) const;
  void measure_around(std::span<const Region> regions);
  void fill(std::span<const Region> regions);

  Queue queue_;
  const LocalFrame& frame_;
  Shape counts_;
  /// These hold each box's own miss, or a negative number, and the map's entries.
  std::vector<float> own_;
  std::vector<float> entries_;
  /// Says which blocks have their entries. A field that is held whole counts as one block.
  std::vector<bool> is_covered_;
  Buffer<float> buffer_;
};

}  // namespace clabi::detail
