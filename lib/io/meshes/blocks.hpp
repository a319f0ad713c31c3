#pragma once

// From a source's grid or blocks to its Mesh.

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// Puts the source's grid or mesh into its `blocks`, and hides the cells that its flags name.
void settle_blocks(FieldSource& source, const ReadOptions& options);

/// Settles the grids of overlapping AMR, coarsest level first, and hides the cells that finer ones
/// cover.
void hide_refined_cells(const std::vector<std::vector<FieldSource*>>& levels,
                        const ReadOptions& options);

/// Gives the source its `mesh`, unless it is on a grid.
void build_mesh(FieldSource& source, const ReadOptions& options);

/// The points or the cells of all the blocks.
std::size_t sample_count(const std::vector<MeshBlock>& blocks, Centering centering);
/// The greatest dimension among the cells that are not hidden, or -1 if there is none.
int greatest_dimension(const std::vector<MeshBlock>& blocks);

/// Hands over an array in the order of the points or cells of the source's `blocks`.
void read_in_order(FieldSource& source, std::size_t array, const NumberSink& sink);

}  // namespace clabi::detail
