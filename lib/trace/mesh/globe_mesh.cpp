#include "trace/mesh/globe_mesh.hpp"

#include <algorithm>
#include <cmath>

#include "field/curved/coordinate_systems.hpp"
#include "field/point_arithmetic.hpp"
#include "support/parallel.hpp"
#include "trace/validate.hpp"

namespace clabi::detail {
namespace {

using namespace point_arithmetic;

Mesh mesh_on_globe(const Mesh& map) {
  struct Memory {
    Mesh cells;
    std::vector<Point> points;
  };
  const MeshData& data = MeshData::of(map);
  const auto memory = std::make_shared<Memory>(Memory{map, data.positions(Centering::points)});
  for (Point& p : memory->points) p = to_cartesian(Coordinates::lonlat, p);
  std::vector<MeshBlock> blocks = data.blocks();
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const BlockReader& reader = data.readers()[i];
    const PointsView points(
        std::span<const Point>(memory->points).subspan(reader.first_point(), reader.point_count()));
    if (auto* cells = std::get_if<UnstructuredGrid>(&blocks[i].grid)) {
      cells->points = points;
    } else {
      blocks[i].grid = CurvilinearGrid{reader.shape(), points};
    }
    blocks[i].owner = memory;
  }
  return Mesh::view(std::move(blocks));
}

/// Gives the field's vectors in x, y and z. Those on faces follow the cells, and stay as they are.
VectorField field_on_globe(const VectorField& field, const Mesh& globe) {
  Support support(globe);
  support.is_staggered = FieldAccess::data(field).is_staggered;
  if (support.is_staggered) return FieldAccess::make(support, field.centering(), vectors_of(field));
  const std::vector<Point> places = MeshData::of(globe).positions(field.centering());
  ScaledFloats floats{HostArray<float>(3 * places.size())};
  const std::span<float> xyz = floats.values.span();
  vectors_of(field)->read({{}, field.shape()}, 1, xyz);
  parallel_for(places.size(), 1U << 15U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Point up = (1 / norm(places[i])) * places[i];
      const Point east = (1 / std::hypot(up[0], up[1])) * Point{-up[1], up[0], 0};
      const Point vector = xyz[3 * i] * east + xyz[3 * i + 1] * cross(up, east);
      for (std::size_t c = 0; c < 3; ++c) xyz[3 * i + c] = static_cast<float>(vector[c]);
    }
  });
  return FieldAccess::make(support, field.centering(), std::move(floats));
}

}  // namespace

GlobeMesh::GlobeMesh(Queue queue, const VectorField& field, const Schedule& schedule,
                     const DeviceLimits& limits)
    : MeshGeometry(std::move(queue), field_on_globe(field, mesh_on_globe(*field.mesh())), schedule,
                   limits),
      on_map_(field),
      to_map_{.translation = 0.5 * (field.bounds().min + field.bounds().max)} {}

GlobeMesh::GlobeMesh(const Queue& uploads, const VectorField& field, const GlobeMesh& first,
                     const DeviceMesh& cells)
    : MeshGeometry(uploads, field_on_globe(field, *first.traced_field().mesh()), first, cells),
      on_map_(field),
      to_map_(first.to_map_) {}

std::unique_ptr<Geometry> GlobeMesh::with_values(const Queue& uploads, const VectorField& field,
                                                 const Periods& periods) {
  return std::make_unique<GlobeMesh>(uploads, field, *this, mesh_for(periods));
}

GeometryFacts GlobeMesh::facts() const {
  GeometryFacts facts = MeshGeometry::facts();
  facts.inner_point = from_cartesian(Coordinates::lonlat, facts.inner_point);
  facts.pace = pace_of(on_map_);
  facts.is_embedded = true;
  return facts;
}

std::vector<Message> GlobeMesh::notes(const Periods& periods) const {
  std::vector<Message> notes = MeshGeometry::notes(periods);
  std::erase_if(notes, [](const Message& note) { return note.code == "surface_mesh"; });
  return notes;
}

Box GlobeMesh::to_kernel(const Box& world, const Periods& /*periods*/) const {
  refuse_cutting_bounds(world, on_map_.bounds());
  return {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
}

void GlobeMesh::place_seeds(const Periods& periods, std::span<const Point> seeds,
                            std::span<Place> places) const {
  std::vector<Point> on_globe(seeds.size());
  parallel_for(seeds.size(), 1U << 14U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      // The globe's centre is in no cell.
      if (std::abs(seeds[i][1]) <= 90) on_globe[i] = to_cartesian(Coordinates::lonlat, seeds[i]);
    }
  });
  MeshGeometry::place_seeds(periods, on_globe, places);
}

double GlobeMesh::chart_point(LineData& lines, std::size_t point, double near) const {
  LocalPoint& local = lines.points.span()[point];
  Point p = from_cartesian(Coordinates::lonlat, MeshGeometry::to_world()(local));
  p[0] = nearest_turn(p[0], near, 360);
  local = {static_cast<float>(p[0] - to_map_.translation[0]),
           static_cast<float>(p[1] - to_map_.translation[1]), 0};
  for (AttributeData& attribute : lines.attributes) {
    if (attribute.components != 3 || find_quantity(attribute.name) == nullptr) continue;
    const std::span<float> xyz = attribute.values.span().subspan(3 * point, 3);
    const Point turned = Transform{basis_at(Coordinates::lonlat, p)}(Point{xyz[0], xyz[1], xyz[2]});
    std::ranges::transform(turned, xyz.begin(), [](double x) { return static_cast<float>(x); });
  }
  return p[0];
}

void GlobeMesh::to_chart(const LinesInHand& lines) const {
  const auto offsets = lines.data.offsets.span().last(lines.seeds.size() + 1);
  const auto summaries = lines.data.summaries.span().last(lines.seeds.size());
  parallel_for(lines.seeds.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t seed = offsets[i] + summaries[i].seed_place;
      double longitude = lines.seeds[i][0];
      for (std::size_t k = seed; k < offsets[i + 1]; ++k)
        longitude = chart_point(lines.data, k, longitude);
      longitude = lines.seeds[i][0];
      for (std::size_t k = seed; k-- > offsets[i];)
        longitude = chart_point(lines.data, k, longitude);
    }
  });
}

}  // namespace clabi::detail
