#pragma once

#include <string>
#include <vector>

#include "field/field_source.hpp"
#include "io/arrays/stored_array.hpp"

namespace clabi::detail {

/// Stored arrays on a grid, which the format's reader fills in.
class ArraySource : public FieldSource {
 public:
  /// `roles` has a letter for each index: x, y, z, c for the component, or t for one that is fixed
  /// at `time`.
  void add(StoredArray array, std::string roles, Centering centering, std::size_t time = 0);

  /// Warns that nothing in the file places the `axes`, whose letters are given.
  void warn_of_unit_spacing(const std::vector<char>& axes);

  void read(std::size_t array, const NumberSink& sink) override;
  AxisSequence order(std::size_t array) const override;
  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t cache) override;
  bool prefers_tiles(std::size_t array) override;

 private:
  struct Laid {
    StoredArray array;
    std::string roles;
  };

  std::vector<Laid> laid_;
};

}  // namespace clabi::detail
