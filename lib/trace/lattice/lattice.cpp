#include "trace/lattice/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "cl_lattice.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/lattice/description.hpp"
#include "trace/lattice/periods.hpp"
#include "trace/lattice/seed_places.hpp"
#include "trace/lattice/survey/roughness.hpp"
#include "trace/lattice/survey/steep_cells.hpp"

namespace clabi::detail {
namespace {

GeometryFacts facts_of_grid(const LocalFrame& frame) {
  const Grid& grid = frame.field.grid();
  const Coordinates coordinates = frame.field.coordinates();
  Box box = frame.field.bounds();
  // A level is in no unit of length that degrees could be added to.
  if (coordinates == Coordinates::lonlat) box.max[2] = box.min[2];
  GeometryFacts facts{.length_unit = frame.length_unit,
                      .cell_width = frame.unit_length,
                      .diagonal = std::hypot(box.max[0] - box.min[0], box.max[1] - box.min[1],
                                             box.max[2] - box.min[2]),
                      .inner_point = grid.position({}),
                      .pace = pace_of(frame.field)};
  if (is_polar(coordinates)) facts.inner_point = to_cartesian(coordinates, facts.inner_point);
  for (const Axis& axis : frame.axes)
    facts.steepest_change = std::max(facts.steepest_change, axis.steepest_change());
  return facts;
}

}  // namespace

Lattice::Lattice(const Queue& queue, const Queue& uploads, LocalFrame frame,
                 const Schedule& schedule, const DeviceLimits& limits)
    : queue_(queue),
      schedule_(schedule),
      limits_(limits),
      field_(uploads, std::move(frame), schedule, limits),
      attributes_(queue, schedule, field_),
      grid_facts_(facts_of_grid(field_.frame())),
      to_world_(field_.frame().to_world) {
  if (!is_polar(field_.frame().field.coordinates())) return;
  to_world_ = {};
  for (std::size_t axis = 0; axis < 3; ++axis)
    to_world_.linear[axis][axis] = grid_facts_.length_unit;
}

Transform Lattice::to_space() const {
  return field().coordinates() == Coordinates::lonlat ? Transform{} : to_world_;
}

void Lattice::to_chart(const LinesInHand& lines) const {
  if (field().coordinates() != Coordinates::lonlat || frame().turn.cells > 0) return;
  const Box box = field().grid().bounds();
  const auto offsets = lines.data.offsets.span().last(lines.seeds.size() + 1);
  for (std::size_t i = 0; i < lines.seeds.size(); ++i) {
    const double longitude = lines.seeds[i][0];
    const double shift = longitude - nearest_turn(longitude, (box.min[0] + box.max[0]) / 2, 360);
    for (std::size_t k = offsets[i]; k < offsets[i + 1] && shift != 0; ++k)
      lines.data.points.span()[k][0] += static_cast<float>(shift / to_world_.linear[0][0]);
  }
}

GeometryFacts Lattice::facts() const {
  const LocalVectors& vectors = *frame().vectors;
  GeometryFacts facts = grid_facts_;
  facts.speed_unit = vectors.unit();
  facts.largest_component = vectors.largest();
  facts.vector_scale = vectors.scale();
  facts.is_surveyed = vectors.is_surveyed();
  facts.may_be_invalid = vectors.may_be_invalid();
  facts.is_paged = !field_.is_whole();
  facts.bytes_for_lines = field_.bytes_for_lines();
  return facts;
}

Periods Lattice::find_periods(const std::array<Periodic, 3>& periodic) const {
  return detail::find_periods(frame(), periodic);
}

std::vector<Message> Lattice::notes(const Periods& periods) const {
  std::vector<Message> notes;
  // Turning a plane grid's vectors leaves a rounding error across it.
  const double dropped = frame().vectors->dropped_part();
  if (dropped > 1e-3 || (dropped > 0 && field().grid().direction == identity_matrix)) {
    notes.push_back(note("flat_grid",
                         "the grid is flat, so the third component of the vectors, across it, is "
                         "ignored; it reaches {:.2g} of the largest component",
                         dropped));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool is_turn = frame().turn.cells > 0 && axis == azimuth_axis(field().coordinates());
    if (periods[axis].cells > 0 && !is_turn)
      notes.push_back(note("periodic_axis", "{}", describe_period(frame(), axis, periods[axis])));
  }
  return notes;
}

bool Lattice::lets_steps_cross_cells(const Periods& periods) const {
  return !frame().is_rectilinear && !FieldAccess::data(field()).is_staggered &&
         std::ranges::none_of(periods, &Period::cells);
}

bool Lattice::has_steep_cells(const std::function<void()>& between) {
  // A survey settles the vectors' unit, without which their floats may overflow.
  survey(between);
  if (!has_steep_cells_) has_steep_cells_ = detail::has_steep_cells(frame(), between);
  return *has_steep_cells_;
}

double Lattice::roughness(double enough) {
  if (is_roughness_exact_ || roughness_ > enough) return roughness_;
  roughness_ = roughness_of(frame(), enough);
  is_roughness_exact_ = roughness_ <= enough;
  return roughness_;
}

double Lattice::usual_roughness() {
  // A small grid is crossed in a few steps anyway, and a huge one's map would take much memory.
  const Shape shape = field().shape();
  if (std::ranges::max(shape) < 96 || Region{{}, shape}.size() > std::size_t{1} << 31U)
    return HUGE_VAL;
  if (!usual_roughness_) usual_roughness_ = usual_roughness_of(frame());
  return *usual_roughness_;
}

void Lattice::place_seeds(const Periods& periods, std::span<const Point> seeds,
                          std::span<Place> places) const {
  detail::place_seeds(frame(), periods, seeds, places);
}

std::optional<Place> Lattice::on_valid_side(const Periods& periods, const Place& seed) const {
  return detail::on_valid_side(frame(), periods, seed);
}

const char* Lattice::sort_source() const { return cl_lattice::sort_key; }

SeedBins Lattice::seed_bins(std::uint32_t per_axis) const {
  const UniformGridInfo& grid = frame().grid;
  const auto per_cell = [&](std::size_t axis) {
    return static_cast<float>(per_axis) / static_cast<float>(frame().axes[axis].samples());
  };
  return {.first = {static_cast<float>(grid.extentMinX), static_cast<float>(grid.extentMinY),
                    static_cast<float>(grid.extentMinZ)},
          .perUnit = {per_cell(0), per_cell(1), per_cell(2)},
          .perAxis = per_axis};
}

BlockCache* Lattice::blocks(const Periods& periods) {
  return field_.is_whole() ? nullptr : &field_.vectors().blocks(field_.cell_runs(periods));
}

std::unique_ptr<Geometry> Lattice::with_values(const Queue& uploads, const VectorField& field,
                                               const Periods& /*periods*/) {
  const std::size_t memory =
      std::min(limits_.memory.value_or(SIZE_MAX), queue_.device().info().memory);
  return std::make_unique<Lattice>(queue_, uploads, LocalFrame(field), schedule_,
                                   DeviceLimits{memory / resident_snapshots});
}

void Lattice::launch(Programs& programs, const Periods& periods, const RoundLaunch& round) {
  LatticeDescription description(frame().grid, frame().axes, periods);
  In<std::int32_t> slots;
  const BlockCache* cache = blocks(periods);
  if (cache != nullptr) {
    description.cut_into(cache->layout());
    slots = cache->slots();
  }
  description.info.curved = curvature_of(frame());
  description.info.roughnessBoxes = to_int3(roughness_boxes(frame()));
  const bool has_map = round.variant.spans && !round.variant.unsteady;
  DeviceField& next = round.next != nullptr ? dynamic_cast<Lattice&>(*round.next).field_ : field_;
  programs.launch_round(tracing_sources(frame(), periods), round, description.grid,
                        description.info, field_.vectors().buffer(), next.vectors().buffer(),
                        field_.watched(round.thresholds), next.watched(round.thresholds),
                        field_.axes(), slots, has_map ? field_.roughness(cache) : In<float>());
}

void Lattice::fill(Programs& programs, const Periods& periods, const AttributeLaunch& attribute,
                   const std::function<void()>& between) {
  attributes_.fill(programs, periods, facts(), attribute, between);
}

}  // namespace clabi::detail
