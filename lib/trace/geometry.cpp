#include "trace/geometry.hpp"

#include "trace/lattice/lattice.hpp"
#include "trace/mesh/globe_mesh.hpp"

namespace clabi::detail {
namespace {

GeometryMaker lattice_maker(LocalFrame frame) {
  return [held = std::make_shared<LocalFrame>(std::move(frame))](
             const Queue& queue, const Schedule& schedule, const DeviceLimits& limits) {
    return std::make_unique<Lattice>(queue, std::move(*held), schedule, limits);
  };
}

}  // namespace

GeometryMaker geometry_of(const VectorField& field) {
  if (field.mesh() == nullptr) return lattice_maker(LocalFrame(field));
  if (field.coordinates() == Coordinates::lonlat) {
    return [field](const Queue& queue, const Schedule& schedule, const DeviceLimits& limits) {
      return std::make_unique<GlobeMesh>(queue, field, schedule, limits);
    };
  }
  return [field](const Queue& queue, const Schedule& schedule, const DeviceLimits& limits) {
    return std::make_unique<MeshGeometry>(queue, field, schedule, limits);
  };
}

GeometryMaker geometry_of(const UniformGridInfo& grid, std::span<const float> xyz) {
  return lattice_maker(LocalFrame(grid, xyz));
}

}  // namespace clabi::detail
