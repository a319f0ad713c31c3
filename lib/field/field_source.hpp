#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "clabi/field/array_info.hpp"

namespace clabi::detail {

/// Takes a run of an array's numbers. They are numbered by component first, and then along the
/// grid's axes in turn.
using NumberSink = std::function<void(std::size_t first, std::span<const double> numbers)>;

/// A grid with arrays that are read only when asked for.
class FieldSource {
 public:
  virtual ~FieldSource() = default;

  /// Hands over every number of one of `arrays`. Before the first, it makes sure that there is
  /// data to match the declared size.
  virtual void read(std::size_t array, const NumberSink& sink) = 0;

  Grid grid;
  std::vector<ArrayInfo> arrays;
};

}  // namespace clabi::detail
