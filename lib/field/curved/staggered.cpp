// Brings the values on a C-grid's faces to the points at which those faces begin.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

VectorField field_of_faces(detail::Support support,
                           const std::array<std::span<const float>, 3>& components) {
  support.is_staggered = true;
  const auto points = detail::sample_shape(support, Centering::points);
  detail::ScaledFloats vectors{detail::HostArray<float>(3 * points[0] * points[1] * points[2])};
  std::ranges::fill(vectors.values.span(), 0.0F);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::span<const float> given = components[axis];
    if (points[axis] == 1 && given.empty()) continue;
    auto faces = detail::sample_shape(support, Centering::cells);
    faces[axis] = points[axis];
    if (given.size() != faces[0] * faces[1] * faces[2]) {
      throw InputError(detail::failure(
          "size_mismatch", "{} has {} numbers, but the faces that it crosses are {}", "uvw"[axis],
          given.size(), fmt::to_string(fmt::join(faces, " x "))));
    }
    for (std::size_t point = 0; 3 * point < vectors.values.size(); ++point) {
      const std::size_t row = point / points[0];
      const float value = given[std::min(point % points[0], faces[0] - 1) +
                                faces[0] * (std::min(row % points[1], faces[1] - 1) +
                                            faces[1] * std::min(row / points[1], faces[2] - 1))];
      if (std::isfinite(value)) vectors.values.span()[3 * point + axis] = value;
    }
  }
  return detail::FieldAccess::make(support, Centering::points, std::move(vectors));
}

}  // namespace

VectorField VectorField::staggered(const Grid& grid, std::span<const float> u,
                                   std::span<const float> v, std::span<const float> w) {
  if (grid.direction == identity_matrix) return field_of_faces(grid, {u, v, w});
  throw InputError(
      detail::failure("staggered_components",
                      "a staggered grid cannot be turned; give a plane as a CurvilinearGrid"));
}

VectorField VectorField::staggered(const Mesh& mesh, std::span<const float> u,
                                   std::span<const float> v) {
  const auto* block = std::get_if<CurvilinearGrid>(&mesh.blocks().front().grid);
  if (mesh.blocks().size() == 1 && block != nullptr && block->shape[2] == 1)
    return field_of_faces(mesh, {u, v, {}});
  throw InputError(detail::failure(
      "staggered_components",
      "a staggered mesh must be one CurvilinearGrid with one point along its third index"));
}

}  // namespace clabi
