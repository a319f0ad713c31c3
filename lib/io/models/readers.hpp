#pragma once

// The readers of each kind of grid. Each fills the source, or returns false for another kind.

#include "io/models/places.hpp"

namespace clabi::detail {

/// UGRID, FVCOM and ADCIRC.
bool read_polygons(ModelSource& source, const ReadOptions& options);

/// Components on the faces of cells. The places are those of u and v, where the file has them.
bool read_c_grid(ModelSource& source, const std::optional<Places>& of_u,
                 const std::optional<Places>& of_v, const ReadOptions& options);

/// Both components at the points of a curvilinear grid.
bool read_collocated(ModelSource& source, const Places& places, const ReadOptions& options);

/// Whether a variable is an ocean model's mask of cells, which is 0 on land.
bool is_sea_mask(const Variable& variable);

/// Packed masks come back near 0 and 1, and a partial cell has a small fraction.
constexpr bool marks_land(double mask) { return !(mask > 1e-3); }

}  // namespace clabi::detail
