#include "trace/mesh/rings.hpp"

#include "clabi/error.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// These are sums over an index's last layer of points.
struct Seam {
  /// The way on to the first layer, and the last cells' width.
  double gap = 0;
  double width = 0;
  /// This is positive if the gap goes on in the last cells' direction.
  double onward = 0;
};

Seam measure_seam(const BlockReader& block, std::size_t axis) {
  using namespace point_arithmetic;
  const auto& shape = block.shape();
  const std::size_t stride = axis == 0 ? 1 : axis == 1 ? shape[0] : shape[0] * shape[1];
  Seam seam;
  for (std::size_t i = 0; i < block.point_count() / shape[axis]; ++i) {
    const std::size_t first = i % stride + i / stride * stride * shape[axis];
    const std::size_t last = first + (shape[axis] - 1) * stride;
    const Point gap = block.point(first) - block.point(last);
    const Point step = block.point(last) - block.point(last - stride);
    seam = {seam.gap + norm(gap), seam.width + norm(step), seam.onward + dot(gap, step)};
  }
  return seam;
}

[[noreturn]] void refuse_ring(std::string_view why) {
  throw InputError(
      failure("invalid_option",
              "on a mesh, {} can only close a curvilinear grid that comes round to its "
              "first points, but {}; leave it out, since lines cross any seam whose "
              "points meet",
              Option{"periodic"}, why));
}

}  // namespace

Periods find_rings(const VectorField& field, const std::array<Periodic, 3>& periodic) {
  const MeshData& mesh = MeshData::of(*field.mesh());
  const BlockReader& block = mesh.readers()[0];
  Periods periods{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periodic[axis] == Periodic::no) continue;
    if (mesh.readers().size() > 1 || !block.is_structured())
      refuse_ring("this is not one such grid");
    if (block.shape()[axis] == 1) continue;
    const Seam seam = measure_seam(block, axis);
    if (seam.gap <= 0.02 * seam.width) continue;
    if (seam.gap > 3 * seam.width || seam.onward <= 0) {
      refuse_ring(
          fmt::format("index {}, which is called {} here, does not", "ijk"[axis], "xyz"[axis]));
    }
    if (field.centering() == Centering::cells || mesh.blocks()[0].hidden.size() > 0)
      refuse_ring("the cells that would close it have no vectors or no flags");
    periods[axis].cells = block.shape()[axis];
  }
  return periods;
}

}  // namespace clabi::detail
