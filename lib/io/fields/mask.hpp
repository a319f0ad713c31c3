#pragma once

// `mask` is as ReadOptions has it. The vectors that it asks for and those that the file flags
// become NaN.

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field/field_source.hpp"
#include "field/storage.hpp"

namespace clabi::detail {

/// NaN if the number is the fill value, and otherwise the number. The two may differ by rounding to
/// a float or to the six digits that messages and most programs print.
inline double unless_fill(double number, double fill_value) {
  return std::abs(number / fill_value - 1) <= 5e-6 || number == fill_value ? std::nan("") : number;
}

/// The same tiles with NaN for the fill value, if there is one.
std::unique_ptr<TileReader> without_fill(std::unique_ptr<TileReader> tiles,
                                         std::optional<double> fill_value);

/// Warns of vectors whose largest number dwarfs all the others, as a fill value does. `scale` is
/// what the file's numbers were multiplied by.
void warn_of_huge_values(FieldSource& source, const FieldData& vectors, double scale);

/// Masks all the vectors at once, and adds a note for each mask to the source's messages.
void apply_masks(FieldSource& source, const std::string& mask, Centering centering,
                 std::span<float> vectors);

/// Masks the vectors a region at a time.
class RegionMasks {
 public:
  /// Throws ReadOnlyWhole.
  RegionMasks(FieldSource& source, const std::string& mask, Centering centering, std::size_t cache);

  const std::vector<Message>& notes() const { return notes_; }
  void apply(const Region& region, std::span<float> vectors) const;

 private:
  struct Flags {
    std::unique_ptr<TileReader> tiles;
    bool (*masks)(double value);
    Centering centering;
  };

  std::array<std::size_t, 3> points_;
  Centering centering_;
  bool masks_zeros_;
  std::vector<Flags> flags_;
  std::vector<Message> notes_;
};

}  // namespace clabi::detail
