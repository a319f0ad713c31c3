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
    /// It has no numbers, and is zero throughout.
    bool is_passive = false;
    /// The earlier zone that has its numbers.
    std::optional<std::size_t> shared_from;

    bool is_stored() const { return !is_passive && !shared_from; }
  };

  std::vector<Variable> variables;
  /// I, J and K.
  std::array<std::size_t, 3> shape{1, 1, 1};
  /// One variable after another, and not one point after another.
  bool is_block = false;

  std::uint64_t count_of(const Variable& variable) const;
};

/// Empty for an ordered zone. Otherwise its type, such as fequadrilateral.
std::string element_type(const TecplotZone& zone);

/// Of an ordered zone. Throws InputError if its numbers are not as many as it declares.
ZoneLayout zone_layout(TecplotWords& words, const TecplotOutline& outline, std::size_t zone);

}  // namespace clabi::detail
