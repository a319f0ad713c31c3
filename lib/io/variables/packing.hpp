#pragma once

#include <cstddef>
#include <limits>
#include <optional>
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
    /// For a vector's component, where a range that begins at 0 can only be meant of its size.
    heeded_with_either_sign
  };

  Unpacker(const VariableFile& file, const Variable& variable, Range range);

  /// Passes the values on to `sink`, with NaN for those that are missing. Both must outlive it.
  NumberSink before(const NumberSink& sink);

  /// What the valid range did to the values that `before` has passed on.
  std::vector<Message> counted_messages() const;

  /// Unpacks tiles as `before` unpacks runs, but counts no values.
  std::unique_ptr<TileReader> after(std::unique_ptr<TileReader> stored) const;
  bool has_range() const;
  /// What the valid range may do to tiles.
  std::vector<Message> uncounted_messages() const;

 private:
  class Tiles;

  /// Values outside the valid range, and negative ones that were kept.
  struct Tally {
    std::size_t outside = 0;
    std::size_t spared = 0;
  };

  bool changes_nothing() const;
  Message sign_warning(std::string_view how_many) const;
  template <class Number>
  Tally unpack(std::span<const Number> stored, std::span<double> values) const;
  void read_range(const Variable& variable);
  double with_sign(double stored) const { return stored < 0 ? stored + wrap_ : stored; }

  std::string name_;
  std::vector<double> fills_;
  /// Is added to negative numbers where a signed type holds unsigned ones.
  double wrap_ = 0;
  double scale_ = 1;
  double offset_ = 0;
  double least_ = -std::numeric_limits<double>::infinity();
  double greatest_ = std::numeric_limits<double>::infinity();
  bool spares_negative_ = false;
  std::vector<double> values_;
  Tally tally_;
};

}  // namespace clabi::detail
