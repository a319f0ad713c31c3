#pragma once

// `mask` is as ReadOptions has it. The vectors that it asks for and those that the file flags
// become NaN.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// For all the vectors at once. Adds a note for each mask to the source's.
void apply_masks(FieldSource& source, const std::string& mask, Centering centering,
                 std::span<float> vectors);

/// The same a region at a time.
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
