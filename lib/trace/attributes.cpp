#include "trace/attributes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/text.hpp"
#include "trace/lattice/own_axes.hpp"
#include "trace/rounds/make_room.hpp"

namespace clabi::detail {
namespace {

WantedAttribute find_attribute(const std::string& name, const LocalFrame& frame) {
  if (const QuantityInfo* info = find_quantity(name))
    return {std::string(info->array_name), info->components, info->quantity};
  std::vector<std::string> known;
  for (const QuantityInfo& info : quantities) known.emplace_back(info.name);
  for (const auto& array : frame.arrays) {
    if (array->name == name) return {name, array->components, std::nullopt, array.get()};
    known.push_back(printable(array->name));
  }
  throw InputError(
      fmt::format("there is no attribute '{}'; choose from {}, or give the field that array when "
                  "it is read or made",
                  printable(name), fmt::join(known, ", ")));
}

float2 as_two_factors(double factor) {
  const double bounded = std::clamp(std::abs(factor), 0x1p-250, 0x1p250);
  const double first = std::ldexp(1.0, std::ilogb(bounded) / 2);
  return {static_cast<float>(first), static_cast<float>(std::copysign(bounded / first, factor))};
}

Conversion conversion_for(Quantity quantity, const LocalFrame& frame) {
  const Matrix turn = directions_of(frame.field.grid());
  const double length = frame.unit_length * frame.length_unit;
  const double speed = frame.vectors->unit() / frame.vectors->scale();
  double factor = speed;
  if (quantity == Quantity::time) factor = length / speed;
  if (quantity == Quantity::arc_length) factor = length;
  // A mirrored frame turns the other way.
  if (quantity == Quantity::vorticity)
    factor = std::copysign(speed / frame.length_unit, determinant(turn));
  const auto row = [&](std::size_t r) {
    return float3{static_cast<float>(turn[r][0]), static_cast<float>(turn[r][1]),
                  static_cast<float>(turn[r][2])};
  };
  return {row(0), row(1), row(2), as_two_factors(factor)};
}

/// Where the values behind one attribute lie.
struct Sampling {
  Sampling(const WantedAttribute& wanted, const DeviceField& field, const Periods& periods) {
    const LocalFrame& frame = field.frame();
    const auto axes =
        wanted.array != nullptr ? frame.axes_for(wanted.array->centering) : frame.axes;
    runs = field.cell_runs(periods);
    Shape samples{};
    Shape cells{};
    LocalPoint period{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      samples[axis] = axes[axis].samples();
      cells[axis] = axes[axis].tabulate(periods[axis].length, table);
      period[axis] = static_cast<float>(periods[axis].length);
      // Another array's last layer need not repeat its first, though the vectors' does.
      if (wanted.array != nullptr)
        runs[axis] = {samples[axis] > 1 ? cells[axis] : 0, samples[axis]};
    }
    lattice.samples = lattice.stored = to_int3(samples);
    lattice.cells = to_int3(cells);
    lattice.wrapsAt = to_int3({runs[0].wraps_at, runs[1].wraps_at, runs[2].wraps_at});
    lattice.period = {period[0], period[1], period[2]};
  }

  Lattice lattice{};
  CellRuns runs;
  std::vector<float2> table;
};

}  // namespace

std::vector<WantedAttribute> find_attributes(const std::vector<std::string>& names,
                                             const LocalFrame& frame) {
  std::vector<WantedAttribute> all;
  for (const std::string& name : names) {
    WantedAttribute wanted = find_attribute(name, frame);
    if (std::ranges::count(all, wanted.name, &WantedAttribute::name) == 0)
      all.push_back(std::move(wanted));
  }
  return all;
}

AttributeSampler::AttributeSampler(Queue queue, const Schedule& schedule)
    : queue_(std::move(queue)), schedule_(schedule), kernels_(queue_.device(), schedule) {}

bool AttributeSampler::serve(BlockCache& blocks) {
  std::vector<std::uint32_t> asked(blocks.asked().size());
  queue_.read(blocks.asked(), std::span(asked));
  std::vector<Needs> requests;
  for (std::size_t block = 0; block < asked.size(); ++block) {
    if (asked[block] != 0) requests.push_back({1, {static_cast<std::int32_t>(block)}});
  }
  blocks.serve(requests, blocks.layout().slots);
  return !requests.empty();
}

void AttributeSampler::fill(const WantedAttribute& wanted, DeviceField& field,
                            const Periods& periods, const PackedPoints& lines,
                            const Buffer<float>& out, const std::function<void()>& between) {
  const LocalFrame& frame = field.frame();
  const Range range = schedule_.helper_range(lines.count);
  const Quantity quantity = wanted.quantity.value_or(Quantity::speed);
  const Conversion conversion = conversion_for(quantity, frame);
  if (wanted.is_measure()) {
    kernels_.convert_measure(queue_, range, lines.count, quantity == Quantity::time ? 1U : 0U,
                             conversion, lines.measures, out);
    return;
  }
  Sampling sampling(wanted, field, periods);
  make_room(axes_, queue_.device(), sampling.table.size());
  queue_.write(axes_, sampling.table);
  DeviceArray& array = wanted.array != nullptr ? field.array(*wanted.array) : field.vectors();
  const auto launch = [&](const auto&... paging) {
    if (wanted.array != nullptr) {
      kernels_.sample_array(queue_, range, lines.count,
                            static_cast<std::uint32_t>(wanted.components), sampling.lattice, axes_,
                            array.buffer(), lines.points, out, paging...);
    } else {
      kernels_.derive_from_vectors(queue_, range, lines.count, static_cast<std::uint32_t>(quantity),
                                   sampling.lattice, conversion,
                                   schedule_.copies_field() ? 1 : frame.vectors->scale(), axes_,
                                   array.buffer(), lines.points, out, paging...);
    }
  };
  if (array.is_whole())
    return launch(0U, In<std::int32_t>(), Buffer<std::uint32_t>(), Buffer<std::int32_t>());

  BlockCache& blocks = array.blocks(sampling.runs);
  sampling.lattice.stored = to_int3(blocks.layout().points);
  sampling.lattice.blocks = blocks.layout().for_kernels();
  make_room(states_, queue_.device(), lines.count);
  for (std::uint32_t pass = 0; pass == 0 || serve(blocks); ++pass) {
    between();
    queue_.zero(blocks.asked());
    launch(pass, blocks.slots(), blocks.asked(), states_);
  }
}

}  // namespace clabi::detail
