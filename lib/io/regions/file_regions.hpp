#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "field/region_reader.hpp"
#include "io/fields/mask.hpp"
#include "io/fields/recipe.hpp"

namespace clabi::detail {

/// Vectors, or any other array, that stay in their file.
class FileRegions : public RegionReader {
 public:
  /// Throws ReadOnlyWhole. `cache` is as FieldSource::tiles has it.
  FileRegions(FieldSource& source, Recipe recipe, std::size_t cache,
              std::optional<RegionMasks> masks = {});

  double read(const Region& region, double unit, std::span<float> out) const override;
  bool is_in_file() const override { return true; }
  AxisSequence order() const override { return order_; }

  /// Fills `out` with the whole array on several threads, leaving out the masks. Returns as `read`
  /// does, or 0 if the numbers are floats already.
  double read_all(double unit, std::span<float> out) const;

 private:
  /// Writes `part` to its place in `out`, which holds `region`. Returns the largest finite number
  /// in the file if asked to measure, and otherwise 0.
  double fill(const Region& part, const Region& region, double unit, bool measures,
              std::span<float> out) const;

  Recipe recipe_;
  std::vector<std::unique_ptr<TileReader>> arrays_;
  std::optional<RegionMasks> masks_;
  Region whole_;
  /// As in the file, except that axes of one value come last.
  AxisSequence order_;
};

}  // namespace clabi::detail
