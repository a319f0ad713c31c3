#pragma once

#include "trace/geometry.hpp"
#include "trace/lattice/device_field.hpp"
#include "trace/lattice/lattice_attributes.hpp"

namespace clabi::detail {

/// The geometry of uniform and rectilinear grids.
class Lattice final : public Geometry {
 public:
  Lattice(const Queue& queue, LocalFrame frame, const Schedule& schedule,
          const DeviceLimits& limits)
      : Lattice(queue, queue, std::move(frame), schedule, limits) {}
  Lattice(const Queue& queue, const Queue& uploads, LocalFrame frame, const Schedule& schedule,
          const DeviceLimits& limits);

  const LocalFrame& frame() const { return field_.frame(); }

  const VectorField& field() const override { return frame().field; }
  const Transform& to_world() const override { return to_world_; }
  Transform to_space() const override;
  void to_chart(const LinesInHand& lines) const override;
  GeometryFacts facts() const override;

  Periods find_periods(const std::array<Periodic, 3>& periodic) const override;
  std::vector<Message> notes(const Periods& periods) const override;
  Box to_kernel(const Box& world, const Periods& periods) const override {
    return frame().to_kernel(world, periods);
  }
  bool lets_steps_cross_cells(const Periods& periods) const override;
  bool has_steep_cells(const std::function<void()>& between) override;
  double roughness(double enough) override;
  double usual_roughness() override;

  void place_seeds(const Periods& periods, std::span<const Point> seeds,
                   std::span<Place> places) const override;
  std::optional<Place> on_valid_side(const Periods& periods, const Place& seed) const override;
  const char* sort_source() const override;
  SeedBins seed_bins(std::uint32_t per_axis) const override;

  void survey(const std::function<void()>& between) override { field_.survey(between); }
  BlockCache* blocks(const Periods& periods) override;
  bool follow_reads() override { return field_.follow_reads(); }

  std::unique_ptr<Geometry> with_values(const Queue& uploads, const VectorField& field,
                                        const Periods& periods) override;
  void launch(Programs& programs, const Periods& periods, const RoundLaunch& round) override;
  void fill(Programs& programs, const Periods& periods, const AttributeLaunch& attribute,
            const std::function<void()>& between) override;

 private:
  Queue queue_;
  Schedule schedule_;
  DeviceLimits limits_;
  DeviceField field_;
  LatticeAttributes attributes_;
  /// This holds the facts that depend on the grid alone.
  GeometryFacts grid_facts_;
  Transform to_world_;
  std::optional<bool> has_steep_cells_;
  /// The roughness is at least this, and is no more if `is_roughness_exact_`.
  double roughness_ = 0;
  bool is_roughness_exact_ = false;
  std::optional<double> usual_roughness_;
};

}  // namespace clabi::detail
