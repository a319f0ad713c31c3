#include "trace/mesh/mesh_geometry.hpp"

#include <algorithm>
#include <cmath>

#include "cl_mesh.hpp"
#include "clabi/error.hpp"
#include "field/mesh/cell_quality.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "trace/diagnosis/wording.hpp"
#include "trace/mesh/rings.hpp"
#include "trace/rounds/make_room.hpp"

namespace clabi::detail {
namespace {

template <class... Args>
using MeshSamplingKernel = LazyKernel<std::uint64_t, MeshInfo, In<int4>, In<std::uint32_t>,
                                      std::uint32_t, Args..., In<float4>, In<float>, Buffer<float>>;

struct MeshSamplingKernels {
  explicit MeshSamplingKernels(const Program& program)
      : derive_from_vectors(program, "deriveFromVectors"), sample_array(program, "sampleArray") {}

  MeshSamplingKernel<Conversion> derive_from_vectors;
  MeshSamplingKernel<std::uint32_t> sample_array;
};

/// A seed's coordinates count this many whole ones, so that a float holds them exactly.
constexpr double seed_step = 32;

/// admitSeed() in cl/trace/mesh/boundary.cl takes the seed apart again.
Place place_of_seed(const Point& steps) {
  std::array<float, 3> whole{};
  std::uint32_t fractions = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // No cell lies as far out as this limit.
    const double near = std::abs(steps[axis]) < 0x1p24 ? steps[axis] : 0x1p24 - 1;
    const auto fine = static_cast<std::int64_t>(std::floor(near * 1024 + 0.5));
    whole[axis] = static_cast<float>(fine >> 10);
    fractions |= static_cast<std::uint32_t>(fine & 1023) << (10 * axis);
  }
  return {static_cast<float>(fractions >> 16U),
          static_cast<float>(fractions & 0xffffU),
          0,
          whole[0],
          whole[1],
          whole[2]};
}

}  // namespace

MeshGeometry::MeshGeometry(Queue queue, VectorField field, const Schedule& schedule,
                           const DeviceLimits& limits)
    : queue_(std::move(queue)),
      schedule_(schedule),
      limits_(limits),
      field_(std::move(field)),
      mesh_(queue_, field_, {}, limits),
      to_world_{.linear = {}, .translation = mesh_.table.origin} {
  for (std::size_t axis = 0; axis < 3; ++axis) to_world_.linear[axis][axis] = mesh_.length_unit;
}

MeshGeometry::MeshGeometry(const Queue& uploads, VectorField field, const MeshGeometry& first,
                           const DeviceMesh& cells)
    : queue_(first.queue_),
      schedule_(first.schedule_),
      limits_(first.limits_),
      field_(std::move(field)),
      mesh_(uploads, field_, cells),
      to_world_(first.to_world_),
      traps_(first.traps_) {}

GeometryFacts MeshGeometry::facts() const {
  using namespace point_arithmetic;
  const CellTable& table = mesh_.table;
  const Box box = field_.bounds();
  const LinearCell cell = table.cell(0);
  const Point centre =
      centre_of(corner_positions(table, cell), corner_set(cell.shape, table.dimension));
  const Point size = box.max - box.min;
  return {.length_unit = mesh_.length_unit,
          .diagonal = std::hypot(size[0], size[1], size[2]),
          .inner_point = table.origin + table.unit * centre,
          .seldom_searches = mesh_.info.searchPeriod == Schedule::tile,
          .speed_unit = mesh_.speed_unit,
          .largest_component = mesh_.survey.largest,
          .may_be_invalid = mesh_.survey.has_invalid,
          .bytes_for_lines = std::max(mesh_.spare_bytes, schedule_.least_line_bytes)};
}

Periods MeshGeometry::find_periods(const std::array<Periodic, 3>& periodic) const {
  return find_rings(field_, periodic);
}

std::vector<Message> MeshGeometry::notes(const Periods& periods) const {
  const CellTable& table = mesh_.table;
  std::vector<Message> notes;
  if (const std::size_t count = MeshData::of(*field_.mesh()).cells_passed_over(); count > 0) {
    notes.push_back(note("cells_passed_over",
                         "lines pass over {} of a lower dimension, as a boundary has",
                         counted(count, "cell")));
  }
  if (table.dimension == 2) {
    notes.push_back(
        note("surface_mesh",
             "the mesh is a plane or a surface, so lines follow the part of the vectors "
             "that is tangent to it"));
  }
  if (table.flat_cells > 0) {
    notes.push_back(warning("flat_cells",
                            "lines pass over {} with no {} that floats can hold, in whole or in "
                            "part; the first is cell {}",
                            counted(table.flat_cells, "cell"),
                            table.dimension == 3 ? "volume" : "area", table.first_flat));
  }
  if (table.tangled_cells > 0) {
    notes.push_back(warning("tangled_cells",
                            "the mesh has {}, turned inside out in whole or in part, where lines "
                            "may stray or end; the first is cell {}",
                            counted(table.tangled_cells, "tangled cell"), table.first_tangled));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periods[axis].cells == 0) continue;
    notes.push_back(note("periodic_axis",
                         "one more layer of cells closes index {} into a ring of {}", "ijk"[axis],
                         periods[axis].cells));
  }
  return notes;
}

Box MeshGeometry::to_kernel(const Box& world, const Periods& /*periods*/) const {
  const Box whole = field_.bounds();
  Box box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto local = [&](double x) {
      return (x - to_world_.translation[axis]) / mesh_.length_unit;
    };
    box.min[axis] = world.min[axis] <= whole.min[axis] ? -HUGE_VAL : local(world.min[axis]);
    box.max[axis] = world.max[axis] >= whole.max[axis] ? HUGE_VAL : local(world.max[axis]);
  }
  return box;
}

void MeshGeometry::place_seeds(const Periods& /*periods*/, std::span<const Point> seeds,
                               std::span<Place> places) const {
  using namespace point_arithmetic;
  const double scale = 1 / (seed_step * mesh_.table.unit);
  parallel_for(seeds.size(), 1U << 15U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      places[i] = place_of_seed(scale * (seeds[i] - mesh_.table.origin));
  });
}

const char* MeshGeometry::sort_source() const { return cl_mesh::sort_key; }

SeedBins MeshGeometry::seed_bins(std::uint32_t per_axis) const {
  const std::array<std::int32_t, 6>& root = mesh_.table.boxes[0];
  const auto first = [&](std::size_t axis) { return static_cast<float>(root[axis] / seed_step); };
  const auto per_unit = [&](std::size_t axis) {
    return static_cast<float>(per_axis * seed_step / (root[axis + 3] - root[axis]));
  };
  return {{first(0), first(1), first(2)}, {per_unit(0), per_unit(1), per_unit(2)}, per_axis};
}

bool MeshGeometry::take_field(const VectorField& field) {
  if (field.mesh() == nullptr || field.coordinates() != field_.coordinates() ||
      &MeshData::of(*field.mesh()) != &MeshData::of(*field_.mesh()))
    return false;
  mesh_.set_values(field);
  ring_ = nullptr;
  field_ = field;
  return true;
}

DeviceMesh& MeshGeometry::mesh_for(const Periods& periods) {
  const ClosedAxes closed{periods[0].cells > 0, periods[1].cells > 0, periods[2].cells > 0};
  if (closed == mesh_.closed) return mesh_;
  if (!ring_ || ring_->closed != closed) {
    ring_ = nullptr;
    ring_ = std::make_unique<DeviceMesh>(queue_, field_, closed, limits_);
    // Both tables have the same points, and must have the same local frame.
    ring_->info.unit = mesh_.info.unit;
  }
  return *ring_;
}

std::unique_ptr<Geometry> MeshGeometry::with_values(const Queue& uploads, const VectorField& field,
                                                    const Periods& periods) {
  return std::make_unique<MeshGeometry>(uploads, field, *this, mesh_for(periods));
}

void MeshGeometry::launch(Programs& programs, const Periods& periods, const RoundLaunch& round) {
  MeshGeometry& later = round.next != nullptr ? dynamic_cast<MeshGeometry&>(*round.next) : *this;
  DeviceMesh& mesh = mesh_for(periods);
  DeviceMesh& next = later.mesh_for(periods);
  MeshInfo info = mesh.info;
  info.hasMasks |= next.info.hasMasks << 1U;
  make_room(*traps_, queue_.device(), round.ends.size());
  programs.launch_round(mesh.sources(cl_mesh::generate, is_staggered()), round, info, mesh.points,
                        mesh.vectors.buffer, mesh.cells, mesh.boxes, mesh.masks,
                        next.vectors.buffer, next.masks, mesh.watched(field(), round.thresholds),
                        next.watched(later.field(), round.thresholds), *traps_);
}

void MeshGeometry::fill(Programs& programs, const Periods& periods,
                        const AttributeLaunch& attribute,
                        const std::function<void()>& /*between*/) {
  DeviceMesh& mesh = mesh_for(periods);
  auto& kernels = programs.attribute_kernels<MeshSamplingKernels, MeshInfo>(
      mesh.sources(cl_mesh::attributes, is_staggered() && attribute.wanted.array == nullptr),
      false);
  const Range range = schedule_.helper_range(attribute.count);
  const FieldArray* array = attribute.wanted.array;
  if (array == nullptr) {
    const Quantity quantity = attribute.wanted.quantity.value_or(Quantity::speed);
    const Conversion conversion{
        {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, factors_to_world(quantity, facts())};
    return kernels.derive_from_vectors(queue_, range, attribute.count, mesh.info, mesh.points,
                                       mesh.cells, static_cast<std::uint32_t>(quantity), conversion,
                                       mesh.vectors.buffer, attribute.marks, attribute.out);
  }
  if (mesh.closed != ClosedAxes{} && array->centering == Centering::cells) {
    throw InputError(failure(
        "invalid_option", "the cells that {} adds have no values of '{}'; leave out one of the two",
        Option{"periodic"}, printable(array->name)));
  }
  const auto components = static_cast<std::uint32_t>(array->components);
  for (std::uint32_t first = 0; first < components; first += 3) {
    kernels.sample_array(queue_, range, attribute.count, mesh.info, mesh.points, mesh.cells,
                         components, first, mesh.array(*array, first), attribute.marks,
                         attribute.out);
  }
}

}  // namespace clabi::detail
