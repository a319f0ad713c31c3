#include "vtk/mesh_input.hpp"

#include <vtkPointData.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "field/mesh/mesh_data.hpp"
#include "support/parallel.hpp"
#include "vtk/arrays.hpp"
#include "vtk/points.hpp"
#include "vtk/views.hpp"

namespace clabi::detail::filter {

struct MeshInput::Geometry {
  explicit Geometry(MeshViews views)
      : mesh(Mesh::view(std::move(views.blocks))),
        fingerprint(std::move(views.fingerprint)),
        cell_lengths(mesh.point_count()) {
    std::mutex mutex;
    for (const BlockReader& block : MeshData::of(mesh).readers()) {
      parallel_for(block.cell_count(), 1U << 14U, [&](std::size_t begin, std::size_t end) {
        const CellSizes part = measure(block, begin, end);
        const std::scoped_lock lock(mutex);
        sizes.narrowest = std::min(sizes.narrowest, part.narrowest);
        sizes.longest_diagonal = std::max(sizes.longest_diagonal, part.longest_diagonal);
      });
    }
    sizes.widest = sizes.longest_diagonal / std::sqrt(mesh.dimension());
  }

  /// Measures some of the cells. A cell's width is the least distance from its first node.
  CellSizes measure(const BlockReader& block, std::size_t begin, std::size_t end) {
    CellSizes part{.narrowest = INFINITY};
    SourceCell cell;
    for (std::size_t i = begin; i < end; ++i) {
      if (block.is_hidden(i)) continue;
      block.read_cell(i, cell);
      if (cell.type->dimension < mesh.dimension() || cell.nodes.empty()) continue;
      const Point first = block.point(cell.nodes[0] - block.first_point());
      Box box{first, first};
      for (const std::uint32_t node : cell.nodes) {
        const Point p = block.point(node - block.first_point());
        if (p != first) part.narrowest = std::min(part.narrowest, norm(p - first));
        for (std::size_t a = 0; a < 3; ++a) {
          box.min[a] = std::min(box.min[a], p[a]);
          box.max[a] = std::max(box.max[a], p[a]);
        }
      }
      const double length = norm(box.max - box.min);
      for (const std::uint32_t node : cell.nodes)
        lower(cell_lengths[node], static_cast<float>(length));
      part.longest_diagonal = std::max(part.longest_diagonal, length);
    }
    return part;
  }

  /// A length of 0 is not set yet. Threads may call it at once.
  static void lower(float& length, float limit) {
    const std::atomic_ref<float> shared(length);
    float old = shared.load(std::memory_order_relaxed);
    while ((old == 0 || old > limit) && !shared.compare_exchange_weak(old, limit)) {
    }
  }

  Mesh mesh;
  std::vector<std::size_t> fingerprint;
  /// Each point has the least of its cells' lengths.
  std::vector<float> cell_lengths;
  CellSizes sizes{.narrowest = INFINITY};
};

namespace {

VectorField vectors_on(const Mesh& mesh, const Blocks& blocks) {
  const auto numbers = joined_numbers(blocks.vectors);
  const std::vector<ArrayView> xyz = components_of(*numbers);
  return VectorField::view(mesh, {xyz[0], xyz[1], xyz[2]}, blocks.centering, owner_of(numbers));
}

/// Gives each leaf's array that is like this one of the first. As in VTK, all must have it.
std::vector<vtkDataArray*> arrays_like(vtkDataArray& first, const Blocks& blocks) {
  std::vector<vtkDataArray*> arrays;
  for (vtkDataSet* leaf : blocks.leaves) {
    vtkDataArray* array = &first;
    if (!arrays.empty())
      array =
          first.GetName() != nullptr ? leaf->GetPointData()->GetArray(first.GetName()) : nullptr;
    if (array == nullptr || array->GetDataType() == VTK_BIT ||
        array->GetNumberOfComponents() != first.GetNumberOfComponents()) {
      return {};
    }
    require_tuples(*array, leaf->GetNumberOfPoints());
    arrays.push_back(array);
  }
  return arrays;
}

}  // namespace

std::shared_ptr<const MeshInput::Geometry> MeshInput::geometry_of(const Blocks& blocks,
                                                                  const MeshInput* previous) {
  MeshViews views = view_blocks(blocks);
  if (previous != nullptr && previous->geometry_->fingerprint == views.fingerprint)
    return previous->geometry_;
  return std::make_shared<const Geometry>(std::move(views));
}

MeshInput::MeshInput(const Blocks& blocks, const MeshInput* previous)
    : geometry_(geometry_of(blocks, previous)),
      field_(vectors_on(geometry_->mesh, blocks)
                 .with_view(cell_length, {ArrayView(geometry_->cell_lengths.data())},
                            Centering::points, geometry_)) {
  vtkPointData& first = *blocks.leaves[0]->GetPointData();
  for (int i = 0; i < first.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = first.GetArray(i);
    if (array == nullptr || is_ghost_array(*array)) continue;
    const std::vector<vtkDataArray*> arrays = arrays_like(*array, blocks);
    if (arrays.empty()) continue;
    // In a volume, the tracer's velocity is this array already. On a surface it is the tangent
    // part.
    if (arrays == blocks.vectors && geometry_->mesh.dimension() == 3) {
      point_arrays_[i] = "velocity";
      continue;
    }
    // The array's own name may be missing, or be one of the tracer's, such as "velocity".
    const std::string& name = point_arrays_[i] = "array " + std::to_string(i);
    const auto numbers = joined_numbers(arrays);
    field_ = field_.with_view(name, components_of(*numbers), Centering::points, owner_of(numbers));
  }
}

CellSizes MeshInput::sizes() const { return geometry_->sizes; }

}  // namespace clabi::detail::filter
