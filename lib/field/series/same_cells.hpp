#pragma once

#include "clabi/field/mesh.hpp"

namespace clabi::detail {

/// Positions may differ by the rounding of a file that holds them as floats or as text.
bool is_same_grid(const Grid& one, const Grid& other);
/// The same for a mesh's block. Cells that either one hides are not compared.
bool is_same_block(const MeshBlock& one, const MeshBlock& other);

}  // namespace clabi::detail
