#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "field/quantities.hpp"
#include "trace/kernels.hpp"
#include "trace/local_frame.hpp"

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
  /// `frame` must outlive it.
  AttributeSampler(Queue queue, const LocalFrame& frame, const Schedule& schedule,
                   In<float> vectors);

  /// Queues the filling of `out`.
  void fill(const WantedAttribute& wanted, const Periods& periods, const PackedPoints& lines,
            const Buffer<float>& out);

 private:
  std::pair<Lattice, In<float2>> lattice_for(Centering centering, const Periods& periods) const;
  Conversion conversion_for(Quantity quantity) const;
  const In<float>& values_of(const FieldArray& array);

  Queue queue_;
  const LocalFrame& frame_;
  Schedule schedule_;
  In<float> vectors_;
  AttributeKernels kernels_;
  std::map<const FieldArray*, In<float>> arrays_;
};

}  // namespace clabi::detail
