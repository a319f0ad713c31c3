#pragma once

#include <functional>

#include "trace/geometry.hpp"
#include "trace/lattice/device_field.hpp"

namespace clabi::detail {

/// Samples a lattice's vectors and arrays at the marks of packed points.
class LatticeAttributes {
 public:
  LatticeAttributes(Queue queue, const Schedule& schedule, DeviceField& field)
      : queue_(std::move(queue)), schedule_(schedule), field_(field) {}

  /// As Geometry::fill.
  void fill(Programs& programs, const Periods& periods, const GeometryFacts& facts,
            const AttributeLaunch& attribute, const std::function<void()>& between);

 private:
  /// Fetches blocks that the last pass asked for. Returns false if it asked for none.
  bool serve(BlockCache& blocks);

  Queue queue_;
  Schedule schedule_;
  DeviceField& field_;
  Buffer<float2> vector_axes_;
  Buffer<float2> array_axes_;
  Buffer<std::int32_t> waits_for_;
};

}  // namespace clabi::detail
