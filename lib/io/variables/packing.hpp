#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "io/variables/variables.hpp"

namespace clabi::detail {

/// Turns a variable's stored numbers into its values, as the CF conventions have it.
class Unpacker {
 public:
  enum class Range {
    ignored,
    heeded,
    /// Of a vector's component, which a range from 0 cannot be meant for.
    heeded_with_either_sign
  };

  Unpacker(const VariableFile& file, const Variable& variable, Range range);

  /// Passes the values on to `sink`, with NaN for those that are missing. Both must outlive it.
  NumberSink before(const NumberSink& sink);

  /// Of the values so far, those outside the valid range, and the negative ones that were kept.
  std::size_t outside = 0;
  std::size_t spared = 0;

 private:
  void read_range(const Variable& variable);
  double with_sign(double stored) const { return stored < 0 ? stored + wrap_ : stored; }

  std::vector<double> fills_;
  /// Not 0 for unsigned numbers in a signed type.
  double wrap_ = 0;
  double scale_ = 1;
  double offset_ = 0;
  double least_ = -std::numeric_limits<double>::infinity();
  double greatest_ = std::numeric_limits<double>::infinity();
  bool spares_negative_ = false;
  std::vector<double> values_;
};

}  // namespace clabi::detail
