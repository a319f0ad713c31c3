#include "bench/warped_mesh.hpp"

#include <cmath>
#include <numbers>

#include "support/parallel.hpp"

namespace clabi::tools {
namespace {

constexpr double wavenumber = 4 * std::numbers::pi / 95;

Point warped(double i, double j, double k) {
  const double si = std::sin(wavenumber * i);
  const double sj = std::sin(wavenumber * j);
  const double sk = std::sin(wavenumber * k);
  return {i + 3 * sj * sk + 0.1 * std::sin(1.7 * i + 2.3 * j + 3.1 * k),
          j + 3 * sk * si + 0.1 * std::sin(2.3 * i + 3.1 * j + 1.7 * k),
          k + 3 * si * sj + 0.1 * std::sin(3.1 * i + 1.7 * j + 2.3 * k)};
}

Point abc_at(const Point& position) {
  using std::numbers::sqrt2;
  using std::numbers::sqrt3;
  const double x = wavenumber * position[0];
  const double y = wavenumber * position[1];
  const double z = wavenumber * position[2];
  return {sqrt3 * std::sin(z) + std::cos(y), sqrt2 * std::sin(x) + sqrt3 * std::cos(z),
          std::sin(y) + sqrt2 * std::cos(x)};
}

}  // namespace

WarpedMesh::WarpedMesh(MeshKind kind, std::size_t size)
    : kind_(kind),
      size_(size),
      points_(3 * size * size * size),
      vectors_(points_.size()),
      type_{kind == MeshKind::tetrahedra ? CellType::tetrahedron : CellType::hexahedron} {
  detail::parallel_for(size * size * size, 4096, [&](std::size_t begin, std::size_t end) {
    const auto index = [&](std::size_t rest) { return static_cast<double>(rest % size); };
    for (std::size_t p = begin; p < end; ++p) {
      const Point position = warped(index(p), index(p / size), index(p / size / size));
      const Point vector = abc_at(position);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        points_[3 * p + axis] = static_cast<float>(position[axis]);
        vectors_[3 * p + axis] = static_cast<float>(vector[axis]);
      }
    }
  });
  if (kind == MeshKind::curvilinear) return;
  const std::size_t cells = size - 1;
  connectivity_.reserve(cells * cells * cells * (kind == MeshKind::tetrahedra ? 24 : 8));
  for (std::size_t k = 0; k < cells; ++k) {
    for (std::size_t j = 0; j < cells; ++j) {
      for (std::size_t i = 0; i < cells; ++i) add_cells((k * size + j) * size + i);
    }
  }
}

void WarpedMesh::add_cells(std::size_t first_point) {
  const std::size_t y = size_;
  const std::size_t z = size_ * size_;
  const std::array<std::size_t, 8> corners{0, 1, 1 + y, y, z, 1 + z, 1 + y + z, y + z};
  const auto add = [&](std::initializer_list<std::size_t> nodes) {
    for (const std::size_t node : nodes)
      connectivity_.push_back(static_cast<std::int32_t>(first_point + corners[node]));
  };
  if (kind_ == MeshKind::hexahedra) {
    add({0, 1, 2, 3, 4, 5, 6, 7});
    return;
  }
  // Six tetrahedra lie round the diagonal from corner 0 to corner 6.
  constexpr std::array<std::size_t, 7> ring{1, 2, 3, 7, 4, 5, 1};
  for (std::size_t i = 0; i < 6; ++i) add({0, ring[i], ring[i + 1], 6});
}

VectorField WarpedMesh::field() const {
  const PointsView points{std::span<const float>(points_)};
  const Mesh mesh = kind_ == MeshKind::curvilinear
                        ? Mesh::view(CurvilinearGrid{{size_, size_, size_}, points})
                        : Mesh::view(UnstructuredGrid{
                              .points = points, .types = type_, .connectivity = connectivity_});
  return VectorField::view(mesh, std::span<const float>(vectors_));
}

std::size_t WarpedMesh::bytes() const {
  return (points_.size() + vectors_.size()) * sizeof(float) +
         connectivity_.size() * sizeof(std::int32_t);
}

Grid WarpedMesh::seed_box() const {
  constexpr double margin = 4;
  const double width = static_cast<double>(size_ - 1) - 2 * margin;
  return {.shape = {2, 2, 2}, .origin = {margin, margin, margin}, .spacing = {width, width, width}};
}

}  // namespace clabi::tools
