#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "field/quantities.hpp"
#include "trace/kernels/kernels.hpp"
#include "trace/lattice/device_field.hpp"

namespace clabi::detail {

struct WantedAttribute {
  /// Only the tracing kernel knows a point's length and time.
  bool is_measure() const { return quantity == Quantity::time || quantity == Quantity::arc_length; }

  std::string name;
  std::size_t components = 1;
  /// One of these two is given.
  std::optional<Quantity> quantity;
  const FieldArray* array = nullptr;
};

/// Each one once, in the order asked for. Throws InputError for a name that means nothing.
std::vector<WantedAttribute> find_attributes(const std::vector<std::string>& names,
                                             const LocalFrame& frame);

/// A batch's points as they lie packed on the device, with their lengths and times if those were
/// noted.
struct PackedPoints {
  std::size_t count;
  In<float> points;
  In<float> measures;
};

/// Computes attributes from packed points, so that the tracing kernel pays nothing for them.
class AttributeSampler {
 public:
  AttributeSampler(Queue queue, const Schedule& schedule);

  /// Queues the filling of `out`. `between` is called before blocks are fetched, and may throw.
  void fill(const WantedAttribute& wanted, DeviceField& field, const Periods& periods,
            const PackedPoints& lines, const Buffer<float>& out,
            const std::function<void()>& between);

 private:
  /// Fetches blocks that the last pass asked for. False if it asked for none.
  bool serve(BlockCache& blocks);

  Queue queue_;
  const Schedule& schedule_;
  AttributeKernels kernels_;
  Buffer<float2> axes_;
  Buffer<std::int32_t> states_;
};

}  // namespace clabi::detail
