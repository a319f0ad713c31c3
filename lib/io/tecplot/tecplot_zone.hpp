#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/tecplot/tecplot_outline.hpp"

namespace clabi::detail {

/// What a zone's settings say about its numbers.
struct ZoneLayout {
  struct Variable {
    bool is_on_cells = false;
    /// The variable has no numbers, and is zero throughout.
    bool is_passive = false;
    /// The earlier zone that has its numbers.
    std::optional<std::size_t> shared_from;

    bool is_stored() const { return !is_passive && !shared_from; }
  };

  std::vector<Variable> variables;
  /// I, J and K.
  std::array<std::size_t, 3> shape{1, 1, 1};
  /// The numbers come one variable after another, and not one point after another.
  bool is_block = false;
  /// The zone declares its size, but not whether it is packed in blocks or by points.
  bool is_packing_unknown = false;

  std::uint64_t count_of(const Variable& variable) const;
};

/// The type of a zone's finite elements, such as fequadrilateral. Empty for an ordered zone.
std::string element_type(const TecplotZone& zone);

/// The layout of an ordered zone. Throws InputError if its numbers are not as many as it declares.
ZoneLayout zone_layout(TecplotWords& words, const TecplotOutline& outline, std::size_t zone);

}  // namespace clabi::detail
