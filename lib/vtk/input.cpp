#include "vtk/input.hpp"

#include <algorithm>
#include <limits>

#include "clabi/error.hpp"
#include "vtk/arrays.hpp"
#include "vtk/grid_input.hpp"
#include "vtk/leaves.hpp"
#include "vtk/mesh_input.hpp"
#include "vtk/views.hpp"

namespace clabi::detail::filter {
namespace {

Centering centering_of(int association) {
  if (association == vtkDataObject::FIELD_ASSOCIATION_POINTS) return Centering::points;
  if (association == vtkDataObject::FIELD_ASSOCIATION_CELLS) return Centering::cells;
  throw InputError("the vectors must be point data or cell data; see SetInputArrayToProcess");
}

void check_vectors(vtkDataSet& data, vtkDataArray& vectors, Centering centering) {
  if (vectors.GetNumberOfComponents() != 3) {
    throw InputError(describe(vectors) + " has " + std::to_string(vectors.GetNumberOfComponents()) +
                     " components; vectors need 3");
  }
  require_tuples(
      vectors, centering == Centering::cells ? data.GetNumberOfCells() : data.GetNumberOfPoints());
}

bool floats_resolve(const Box& box, double width) {
  double farthest = 0;
  for (std::size_t a = 0; a < 3; ++a) farthest = std::max({farthest, -box.min[a], box.max[a]});
  using Limits = std::numeric_limits<float>;
  return farthest < Limits::max() && farthest * Limits::epsilon() + Limits::min() <= 0.01 * width;
}

}  // namespace

Blocks choose_blocks(vtkDataObject& whole, std::vector<vtkDataSet*> leaves,
                     const VectorFinder& find_vectors) {
  int association = 0;
  const auto lacks_vectors = [&](vtkDataSet* leaf) {
    return find_vectors(*leaf, association) == nullptr;
  };
  Blocks blocks{.whole = &whole, .leaves = leaves};
  std::erase_if(blocks.leaves, lacks_vectors);
  if (blocks.leaves.empty()) {
    throw InputError(
        "the input has no vectors to follow; make an array its active point vectors, or name one "
        "that it has with SetInputArrayToProcess");
  }
  drop_boundaries(blocks.leaves);
  drop_boundaries(leaves);
  blocks.without_vectors = static_cast<std::size_t>(std::ranges::count_if(leaves, lacks_vectors));
  for (vtkDataSet* leaf : blocks.leaves) {
    blocks.vectors.push_back(find_vectors(*leaf, association));
    if (blocks.vectors.size() > 1 && centering_of(association) != blocks.centering) {
      throw InputError(
          "the vectors are point data in some blocks and cell data in others; choose one kind with "
          "SetInputArrayToProcess");
    }
    blocks.centering = centering_of(association);
    check_vectors(*leaf, *blocks.vectors.back(), blocks.centering);
  }
  return blocks;
}

std::unique_ptr<Input> Input::make(const Blocks& blocks, const Input* previous) {
  std::unique_ptr<Input> input;
  if (blocks.leaves.size() == 1 && grid_of(*blocks.leaves[0])) {
    input = std::make_unique<GridInput>(blocks);
  } else {
    input = std::make_unique<MeshInput>(blocks, previous != nullptr ? previous->mesh() : nullptr);
  }
  input->fits_floats_ = floats_resolve(input->field().bounds(), input->sizes().narrowest);
  return input;
}

}  // namespace clabi::detail::filter
