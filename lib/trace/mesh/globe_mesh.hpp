#pragma once

#include "trace/mesh/mesh_geometry.hpp"

namespace clabi::detail {

/// A mesh in longitude and latitude. It is traced as a surface on a globe, which has no date line
/// and no poles, and its lines are brought back to degrees on the host.
class GlobeMesh final : public MeshGeometry {
 public:
  GlobeMesh(Queue queue, const VectorField& field, const Schedule& schedule,
            const DeviceLimits& limits);
  /// As MeshGeometry's constructor for a later snapshot.
  GlobeMesh(const Queue& uploads, const VectorField& field, const GlobeMesh& first,
            const DeviceMesh& cells);

  const VectorField& field() const override { return on_map_; }
  const Transform& to_world() const override { return to_map_; }
  Transform to_space() const override { return MeshGeometry::to_world(); }
  void to_chart(const LinesInHand& lines) const override;
  GeometryFacts facts() const override;

  std::vector<Message> notes(const Periods& periods) const override;
  Box to_kernel(const Box& world, const Periods& periods) const override;
  void place_seeds(const Periods& periods, std::span<const Point> seeds,
                   std::span<Place> places) const override;

  bool take_field(const VectorField& /*field*/) override { return false; }
  std::unique_ptr<Geometry> with_values(const Queue& uploads, const VectorField& field,
                                        const Periods& periods) override;

 private:
  /// Gives a point its longitude and latitude, and its vectors their parts east, north and up.
  /// The longitude is the one nearest to `near`, and is returned.
  double chart_point(LineData& lines, std::size_t point, double near) const;

  VectorField on_map_;
  Transform to_map_;
};

}  // namespace clabi::detail
