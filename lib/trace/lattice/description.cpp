#include "trace/lattice/description.hpp"

#include <algorithm>
#include <cmath>

#include "cl_lattice.hpp"
#include "cl_math.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "trace/lattice/survey/roughness.hpp"

namespace clabi::detail {
namespace {

/// Lists the files that meet the contract, with one way to load values and one metric.
std::vector<const char*> lattice_files(const LocalFrame& frame, const char* values,
                                       const char* metric) {
  using namespace cl_lattice;
  const bool is_curved = frame.field.coordinates() != Coordinates::cartesian;
  return {position,
          cell,
          values,
          domain,
          periodic,
          metric,
          is_curved ? cl_math::sine : "",
          is_curved ? curved : cartesian,
          blocks,
          sampler,
          is_curved ? poles : "",
          landmarks,
          faces,
          spans,
          boundary,
          marks};
}

void add_field_switches(GeometrySources& sources, const VectorField& field) {
  sources.switches.emplace_back("COORDINATES", static_cast<int>(field.coordinates()));
  sources.switches.emplace_back("STAGGERED", FieldAccess::data(field).is_staggered);
  sources.switches.emplace_back("ROUGHNESS_BOX", static_cast<int>(roughness_box));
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

Curvature curvature_of(const LocalFrame& frame) {
  const Coordinates coordinates = frame.field.coordinates();
  if (coordinates == Coordinates::cartesian) return {};
  const bool is_lonlat = coordinates == Coordinates::lonlat;
  Point first{};
  Point scale{};
  Point lengths{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool is_angle = is_lonlat ? axis < 2 : axis > 0 && axis <= azimuth_axis(coordinates);
    const double unit = is_angle ? full_turn(coordinates) : frame.length_unit;
    const double step = frame.to_world.linear[axis][axis];
    first[axis] = frame.to_world.translation[axis] / unit;
    scale[axis] = step / unit;
    lengths[axis] = std::abs(step) / (is_angle && !is_lonlat ? 1 : frame.length_unit);
  }
  if (is_lonlat) {
    first[1] = 0.25 - first[1];
    scale[1] = -scale[1];
    lengths[2] *= pace_of(frame.field);
  }
  const auto floats = [](const Point& p) {
    return float3{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
  };
  std::array<Point, 2> poles{};
  for (std::size_t end = 0; end < 2; ++end)
    poles[end][polar_axis(coordinates)] = frame.has_pole[end] ? 0.5 : 0;
  return {floats(first),    floats(scale),    floats(lengths),
          floats(poles[0]), floats(poles[1]), frame.turn.cells > 0 ? 1U : 0U};
}

GeometrySources tracing_sources(const LocalFrame& frame, const Periods& periods) {
  const bool is_isotropic = frame.is_isotropic();
  const bool has_rows = frame.axes[0].samples() > 1;
  const bool wraps = std::ranges::any_of(periods, &Period::cells);
  GeometrySources sources{
      .switches = {{"ISOTROPIC", is_isotropic}, {"HAS_ROWS", has_rows}, {"PERIODIC", wraps}},
      .files = lattice_files(frame, cl_lattice::vectors,
                             frame.is_rectilinear ? cl_lattice::rectilinear : cl_lattice::uniform),
      .kernels = cl_lattice::generate,
      .is_light = is_isotropic && has_rows && !wraps};
  add_field_switches(sources, frame.field);
  return sources;
}

GeometrySources attribute_sources(const LocalFrame& frame) {
  GeometrySources sources{
      .switches = {{"ISOTROPIC", 0}, {"HAS_ROWS", 0}, {"PERIODIC", 1}},
      .files = lattice_files(frame, cl_lattice::arrays, cl_lattice::rectilinear),
      .kernels = cl_lattice::attributes};
  add_field_switches(sources, frame.field);
  return sources;
}

}  // namespace clabi::detail
