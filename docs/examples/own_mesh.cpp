#include <clabi/trace.hpp>
#include <cmath>
#include <vector>

int main() {
  // These are a cube, and a pyramid that stands on it.
  const std::vector<float> xyz{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1,    0,    0, 0,
                               1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 0.5F, 0.5F, 2};
  const std::vector types{clabi::CellType::hexahedron, clabi::CellType::pyramid};
  const std::vector<int> offsets{0, 8, 13};
  const std::vector<int> connectivity{0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7, 8};
  std::vector<float> vectors{0, 0, 1, 0, 0, 1};
  const std::vector<clabi::Point> seeds{{0.25, 0.5, 0.5}};

  const clabi::Mesh mesh = clabi::Mesh::view(
      clabi::UnstructuredGrid{clabi::PointsView(xyz), types, offsets, connectivity});
  const auto field = clabi::VectorField::view(mesh, vectors, clabi::Centering::cells);
  clabi::Tracer tracer(clabi::Device::best(), field);  // finds the neighbours, and uploads
  const clabi::Streamlines up = tracer.trace(seeds);

  vectors[2] = vectors[5] = -1;
  tracer.set_field(field);  // the mesh is the same, so only the vectors are uploaded
  const clabi::Streamlines down = tracer.trace(seeds);

  const double top = up.world_line(0).back()[2];
  const double bottom = down.world_line(0).back()[2];
  return std::hypot(top - 1.5, bottom) < 1e-3 ? 0 : 1;
}
