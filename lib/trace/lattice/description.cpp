#include "trace/lattice/description.hpp"

#include <algorithm>

#include "cl_lattice.hpp"

namespace clabi::detail {
namespace {

/// Lists the files that meet the contract, with one way to load values and one metric.
std::vector<const char*> lattice_files(const char* values, const char* metric) {
  using namespace cl_lattice;
  return {position, cell,    values,    domain, periodic, metric,
          blocks,   sampler, landmarks, faces,  boundary, marks};
}

}  // namespace

LatticeDescription::LatticeDescription(const UniformGridInfo& base, const std::array<Axis, 3>& axes,
                                       const Periods& periods)
    : grid(base) {
  const auto each = [](const auto& of) {
    return float3{static_cast<float>(of(0U)), static_cast<float>(of(1U)),
                  static_cast<float>(of(2U))};
  };
  info.marginLow = each([&](std::size_t axis) { return axes[axis].margin_low(); });
  info.marginHigh = each([&](std::size_t axis) { return axes[axis].margin_high(); });
  info.periodCells = info.wrapsAt = each([&](std::size_t axis) { return periods[axis].cells; });
  info.periodLength = each([&](std::size_t axis) { return periods[axis].length; });
  const Shape samples{axes[0].samples(), axes[1].samples(), axes[2].samples()};
  info.lastPoint = to_int3({samples[0] - 1, samples[1] - 1, samples[2] - 1});
  set_stored(samples);
}

void LatticeDescription::cut_into(const BlockLayout& layout) {
  info.blocks = layout.for_kernels();
  set_stored(layout.points);
}

void LatticeDescription::set_stored(const Shape& points) {
  grid.extentMaxX = grid.extentMinX + static_cast<std::uint32_t>(points[0] - 1);
  grid.extentMaxY = grid.extentMinY + static_cast<std::uint32_t>(points[1] - 1);
  grid.extentMaxZ = grid.extentMinZ + static_cast<std::uint32_t>(points[2] - 1);
}

GeometrySources tracing_sources(const LocalFrame& frame, const Periods& periods) {
  const bool is_isotropic = frame.is_isotropic();
  const bool has_rows = frame.axes[0].samples() > 1;
  const bool wraps = std::ranges::any_of(periods, &Period::cells);
  return {.switches = {{"ISOTROPIC", is_isotropic}, {"HAS_ROWS", has_rows}, {"PERIODIC", wraps}},
          .files = lattice_files(cl_lattice::vectors, frame.is_rectilinear ? cl_lattice::rectilinear
                                                                           : cl_lattice::uniform),
          .kernels = cl_lattice::generate,
          .is_light = is_isotropic && has_rows && !wraps};
}

GeometrySources attribute_sources() {
  return {.switches = {{"ISOTROPIC", 0}, {"HAS_ROWS", 0}, {"PERIODIC", 1}},
          .files = lattice_files(cl_lattice::arrays, cl_lattice::rectilinear),
          .kernels = cl_lattice::attributes};
}

}  // namespace clabi::detail
