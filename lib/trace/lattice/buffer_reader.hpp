#pragma once

#include "clabi/compute/kernel.hpp"
#include "field/floats.hpp"
#include "trace/lattice/host_values.hpp"

namespace clabi::detail {

/// Vectors in the application's buffer. Where they need no more than signs, they stay on their
/// device. A sign of 0 drops a component.
class BufferReader : public RegionReader {
 public:
  struct Survey {
    FloatSurvey kept;
    FloatSurvey dropped;
  };

  BufferReader(Queue queue, Buffer<const float> xyz, const Shape& shape);

  double read(const Region& region, double unit, std::span<float> out) const override;
  bool is_in_file() const override { return false; }

  Survey survey(const float3& signs) const;
  /// Fills `to` with `width` floats a vector, and waits for it. False if `device` is another.
  bool store(const Device& device, const Buffer<float>& to, std::size_t width,
             const float3& factors) const;

 private:
  std::size_t count() const { return shape_[0] * shape_[1] * shape_[2]; }

  Queue queue_;
  Buffer<const float> xyz_;
  Shape shape_;
  Program program_;
  Kernel<std::uint64_t, float3, Buffer<const float>, Buffer<std::uint32_t>> survey_;
  Kernel<std::uint64_t, std::uint32_t, float3, Buffer<const float>, Buffer<float>> store_;
};

}  // namespace clabi::detail
