#include "trace/lattice/lattice_attributes.hpp"

#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "trace/lattice/description.hpp"
#include "trace/lattice/own_axes.hpp"
#include "trace/rounds/make_room.hpp"

namespace clabi::detail {
namespace {

/// The last parameters are for values in blocks: the pass, the slots, the blocks asked for, and the
/// block that each point waits for.
template <class... Args>
using SamplingKernel = LazyKernel<std::uint64_t, UniformGridInfo, LatticeInfo, Args..., In<float2>,
                                  In<float>, In<float>, Buffer<float>, std::uint32_t,
                                  In<std::int32_t>, Buffer<std::uint32_t>, Buffer<std::int32_t>>;

struct SamplingKernels {
  explicit SamplingKernels(const Program& program)
      : derive_from_vectors(program, "deriveFromVectors"), sample_array(program, "sampleArray") {}

  SamplingKernel<std::uint32_t, Conversion, float> derive_from_vectors;
  SamplingKernel<std::uint32_t, std::uint32_t, UniformGridInfo, LatticeInfo, In<float2>>
      sample_array;
};

Conversion conversion_for(Quantity quantity, const VectorField& field, const GeometryFacts& facts) {
  // The kernel itself turns polar components into Cartesian ones.
  const Matrix turn = is_polar(field.coordinates()) ? identity_matrix : directions_of(field.grid());
  // A mirrored frame turns the other way.
  const double sign = quantity == Quantity::vorticity && determinant(turn) < 0 ? -1 : 1;
  const auto row = [&](std::size_t r) {
    return float3{static_cast<float>(sign * turn[r][0]), static_cast<float>(sign * turn[r][1]),
                  static_cast<float>(sign * turn[r][2])};
  };
  return {row(0), row(1), row(2), factors_to_world(quantity, facts)};
}

/// Writes the table of the axes to `to`, and gives the periods in the cells of these axes.
Periods upload_axes(const Queue& queue, const std::array<Axis, 3>& axes, Periods periods,
                    Buffer<float2>& to) {
  std::vector<float2> table;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t cells = axes[axis].tabulate(periods[axis].length, table);
    if (periods[axis].cells > 0) periods[axis].cells = cells;
  }
  make_room(to, queue.device(), table.size());
  queue.write(to, table);
  return periods;
}

/// An array wraps after its last layer, since that need not repeat its first as the vectors' does.
CellRuns wrap_after_last_layer(LatticeInfo& info, const std::array<Axis, 3>& axes,
                               const Periods& periods) {
  CellRuns runs;
  LocalPoint wraps_at{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t samples = axes[axis].samples();
    const bool wraps = periods[axis].cells > 0;
    runs[axis] = {wraps && samples > 1 ? periods[axis].cells : samples - 1, samples};
    wraps_at[axis] = wraps ? static_cast<float>(samples) : 0;
  }
  info.wrapsAt = {wraps_at[0], wraps_at[1], wraps_at[2]};
  return runs;
}

}  // namespace

bool LatticeAttributes::serve(BlockCache& blocks) {
  std::vector<std::uint32_t> asked(blocks.asked().size());
  queue_.read(blocks.asked(), std::span(asked));
  std::vector<Needs> requests;
  for (std::size_t block = 0; block < asked.size(); ++block) {
    if (asked[block] != 0) requests.push_back({1, {static_cast<std::int32_t>(block)}});
  }
  blocks.serve(requests, blocks.layout().slots);
  return !requests.empty();
}

void LatticeAttributes::fill(Programs& programs, const Periods& periods, const GeometryFacts& facts,
                             const AttributeLaunch& attribute,
                             const std::function<void()>& between) {
  const LocalFrame& frame = field_.frame();
  const FieldArray* array = attribute.wanted.array;
  upload_axes(queue_, frame.axes, periods, vector_axes_);
  // Marks count from the first cell, and the tables of the axes have all lengths.
  const LatticeDescription marked({}, frame.axes, periods);
  LatticeDescription own = marked;
  CellRuns runs = field_.cell_runs(periods);
  if (array != nullptr) {
    const std::array<Axis, 3> axes = frame.axes_for(array->centering);
    const Periods own_periods = upload_axes(queue_, axes, periods, array_axes_);
    own = LatticeDescription({}, axes, own_periods);
    runs = wrap_after_last_layer(own.info, axes, own_periods);
  }

  own.info.curved = curvature_of(frame);
  DeviceArray& values = array != nullptr ? field_.array(*array) : field_.vectors();
  auto& kernels = programs.attribute_kernels<SamplingKernels, UniformGridInfo, LatticeInfo>(
      attribute_sources(frame), !values.is_whole());
  const auto launch = [&](const auto&... paging) {
    const Range range = schedule_.helper_range(attribute.count);
    if (array != nullptr) {
      return kernels.sample_array(queue_, range, attribute.count, own.grid, own.info,
                                  static_cast<std::uint32_t>(array->components),
                                  array->centering != frame.field.centering() ? 1U : 0U,
                                  marked.grid, marked.info, vector_axes_, array_axes_,
                                  values.buffer(), attribute.marks, attribute.out, paging...);
    }
    const Quantity quantity = attribute.wanted.quantity.value_or(Quantity::speed);
    kernels.derive_from_vectors(queue_, range, attribute.count, own.grid, own.info,
                                static_cast<std::uint32_t>(quantity),
                                conversion_for(quantity, frame.field, facts),
                                schedule_.copies_field() ? 1.0F : facts.vector_scale, vector_axes_,
                                values.buffer(), attribute.marks, attribute.out, paging...);
  };
  if (values.is_whole())
    return launch(0U, In<std::int32_t>(), Buffer<std::uint32_t>(), Buffer<std::int32_t>());

  BlockCache& blocks = values.blocks(runs);
  own.cut_into(blocks.layout());
  make_room(waits_for_, queue_.device(), attribute.count);
  for (std::uint32_t pass = 0; pass == 0 || serve(blocks); ++pass) {
    between();
    queue_.zero(blocks.asked());
    launch(pass, blocks.slots(), blocks.asked(), waits_for_);
  }
}

}  // namespace clabi::detail
