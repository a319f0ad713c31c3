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
    /// Of a vector's component, which a range from 0 cannot be meant for.
    heeded_with_either_sign
  };

  Unpacker(const VariableFile& file, const Variable& variable, Range range);

  /// Passes the values on to `sink`, with NaN for those that are missing. Both must outlive it.
  NumberSink before(const NumberSink& sink);

  /// About the values that `before` has passed on.
  std::vector<std::string> warnings() const;

  /// The same for tiles, whose values are not counted.
  std::unique_ptr<TileReader> after(std::unique_ptr<TileReader> stored) const;
  bool has_range() const;
  /// These stand in for the warnings.
  std::optional<std::string> uncounted_warning() const;
  std::optional<std::string> uncounted_note() const;

 private:
  class Tiles;

  /// Values outside the valid range, and negative ones that were kept.
  struct Tally {
    std::size_t outside = 0;
    std::size_t spared = 0;
  };

  bool changes_nothing() const;
  std::string sign_warning(std::string_view how_many) const;
  template <class Number>
  Tally unpack(std::span<const Number> stored, std::span<double> values) const;
  void read_range(const Variable& variable);
  double with_sign(double stored) const { return stored < 0 ? stored + wrap_ : stored; }

  std::string name_;
  std::vector<double> fills_;
  /// Not 0 for unsigned numbers in a signed type.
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
