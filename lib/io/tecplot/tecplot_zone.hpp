#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "clabi/field/mesh.hpp"
#include "io/tecplot/tecplot_outline.hpp"

namespace clabi::detail {

inline constexpr std::uint64_t most_values_per_byte = 64;

struct ElementType {
  /// As ET spells it, and as ZONETYPE does after FE.
  std::string_view name;
  CellType cell;
  int dimension;
  /// It is 0 for elements that are given by their faces.
  std::size_t nodes;
};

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

  struct Elements {
    const ElementType* type = nullptr;
    std::size_t count = 0;
    /// The faces of polygons or polyhedra, and the nodes of all those together.
    std::size_t faces = 0;
    std::size_t face_nodes = 0;
    /// The earlier zone that lists them.
    std::optional<std::size_t> shared_from{};
  };

  std::vector<Variable> variables;
  /// An ordered zone has none.
  std::optional<Elements> elements;
  /// I, J and K. The nodes of finite elements lie along I.
  std::array<std::size_t, 3> shape{1, 1, 1};
  /// The numbers come one variable after another, and not one point after another.
  bool is_block = false;
  /// The zone declares its size, but not whether it is packed in blocks or by points.
  bool is_packing_unknown = false;

  std::uint64_t count_of(const Variable& variable) const;
  /// How many numbers list the elements, in whichever zone has them.
  std::uint64_t element_numbers() const;
};

/// That of the zone's cells, by its settings alone. A list of points has 1.
int dimension_of(const TecplotZone& zone);

/// Throws InputError, with the line of the zone's header.
[[noreturn]] void fail_in_zone(const TecplotWords& words, const TecplotZone& zone,
                               std::string_view cause);

/// Throws InputError if the zone's numbers are not as many as it declares.
ZoneLayout zone_layout(TecplotWords& words, const TecplotOutline& outline, std::size_t zone);

}  // namespace clabi::detail
