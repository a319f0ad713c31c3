#pragma once

#include <memory>

#include "trace/geometry.hpp"
#include "trace/mesh/device_mesh.hpp"

namespace clabi::detail {

/// Curvilinear grids, unstructured meshes and surfaces. Lines are integrated in each cell's own
/// coordinates, and walk from cell to cell through a table of twins.
class MeshGeometry : public Geometry {
 public:
  MeshGeometry(Queue queue, VectorField field, const Schedule& schedule,
               const DeviceLimits& limits);
  /// Makes a later snapshot of `first`, on the table of `cells`.
  MeshGeometry(const Queue& uploads, VectorField field, const MeshGeometry& first,
               const DeviceMesh& cells);

  const VectorField& field() const override { return field_; }
  const Transform& to_world() const override { return to_world_; }
  GeometryFacts facts() const override;

  Periods find_periods(const std::array<Periodic, 3>& periodic) const override;
  std::vector<Message> notes(const Periods& periods) const override;
  Box to_kernel(const Box& world, const Periods& periods) const override;
  bool lets_steps_cross_cells(const Periods& /*periods*/) const override { return false; }

  void place_seeds(const Periods& periods, std::span<const Point> seeds,
                   std::span<Place> places) const override;
  /// The locator has chosen the valid side already.
  std::optional<Place> on_valid_side(const Periods& /*periods*/,
                                     const Place& /*seed*/) const override {
    return std::nullopt;
  }
  const char* sort_source() const override;
  SeedBins seed_bins(std::uint32_t per_axis) const override;

  bool take_field(const VectorField& field) override;
  std::unique_ptr<Geometry> with_values(const Queue& uploads, const VectorField& field,
                                        const Periods& periods) override;
  void launch(Programs& programs, const Periods& periods, const RoundLaunch& round) override;
  void fill(Programs& programs, const Periods& periods, const AttributeLaunch& attribute,
            const std::function<void()>& between) override;

 protected:
  /// This is the field as the kernels have it.
  const VectorField& traced_field() const { return field_; }
  /// A grid that is closed into a ring has a table of its own.
  DeviceMesh& mesh_for(const Periods& periods);

 private:
  bool is_staggered() const { return FieldAccess::data(field_).is_staggered; }

  Queue queue_;
  Schedule schedule_;
  DeviceLimits limits_;
  VectorField field_;
  DeviceMesh mesh_;
  std::unique_ptr<DeviceMesh> ring_;
  Transform to_world_;
  /// Lines keep these from one snapshot to the next.
  std::shared_ptr<Buffer<ParkedTrap>> traps_ = std::make_shared<Buffer<ParkedTrap>>();
};

}  // namespace clabi::detail
