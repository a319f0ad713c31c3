#include "trace/mesh/device_mesh.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cl_mesh.hpp"
#include "clabi/error.hpp"
#include "support/arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// All of an array's numbers as floats, which are copied only if they must be.
struct WholeArray {
  WholeArray(const RegionReader* reader, std::span<const float> held, std::size_t components,
             const std::array<std::size_t, 3>& shape, bool may_scale) {
    const Region all{{}, shape};
    numbers = reader != nullptr ? reader->in_place() : held.first(components * all.size());
    if (!numbers.empty()) return;
    copy.resize(components * all.size());
    const double largest = reader->read(all, 1, copy.span());
    if (may_scale) unit = unit_for(largest);
    if (unit != 1) reader->read(all, unit, copy.span());
    numbers = copy.span();
  }

  HostArray<float> copy;
  std::span<const float> numbers;
  double unit = 1;
};

std::span<const std::uint32_t> cell_words(const CellTable& table) {
  return table.layout == CellLayout::structured ? table.source_cells : table.records.span();
}

MeshInfo info_of(const CellTable& table, double length_unit) {
  const auto narrow = [](std::size_t count) { return static_cast<std::uint32_t>(count); };
  const auto [nx, ny, nz] = table.shape;
  // A line meets an open face about once in this many steps.
  const std::size_t steps = 6 * table.size() / (table.open_faces + 1);
  return {.strides = {1, narrow(nx), narrow(nx * ny), narrow(nx * ny * nz)},
          .unit = static_cast<float>(table.unit / length_unit),
          .cellCount = narrow(table.size()),
          .firstLeaf = narrow(table.first_leaf),
          .searchPeriod = narrow(std::bit_floor(std::clamp<std::size_t>(steps, 1, Schedule::tile))),
          .hasMasks = 0};
}

}  // namespace

template <class T>
Buffer<const T> DeviceMesh::share(std::span<const T> values) const {
  const Device& device = queue_.device();
  if (values.empty()) return {};
  // Vectors of four must be aligned to their size.
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(values.data()) % sizeof(uint4) == 0;
  if (device.info().type == DeviceType::cpu && is_aligned)
    return Buffer<const T>::over(device, values);
  const Buffer<T> copy(device, values.size());
  queue_.write(copy, values);
  return copy;
}

DeviceMesh::DeviceMesh(Queue queue, const VectorField& field, const ClosedAxes& closed_axes,
                       const DeviceLimits& limits)
    : table(MeshData::of(*field.mesh()).table(closed_axes)),
      closed(closed_axes),
      length_unit(std::ldexp(1.0, std::ilogb(table.mean_width))),
      info(info_of(table, length_unit)),
      queue_(std::move(queue)),
      mesh_(MeshData::of(*field.mesh())),
      memory_(std::min(limits.memory.value_or(SIZE_MAX), queue_.device().info().memory)) {
  set_values(field);
  static_assert(sizeof(FixedPoint) == sizeof(int4));
  points =
      share<int4>({reinterpret_cast<const int4*>(table.points.span().data()), table.points.size()});
  cells = share(cell_words(table));
  boxes = share<std::int32_t>({table.boxes[0].data(), 6 * table.boxes.size()});
}

DeviceMesh::DeviceMesh(Queue queue, const VectorField& field, const DeviceMesh& other)
    : table(other.table),
      closed(other.closed),
      length_unit(other.length_unit),
      info(other.info),
      points(other.points),
      cells(other.cells),
      boxes(other.boxes),
      queue_(std::move(queue)),
      mesh_(other.mesh_),
      memory_(other.memory_) {
  set_values(field);
}

DeviceMesh::~DeviceMesh() {
  // After an exception, launches may still be using host memory that goes with us.
  try {
    queue_.finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed queue runs nothing more
  }
}

std::size_t DeviceMesh::bytes_left_by(const VectorField& field) const {
  const std::size_t point_bytes = table.points.span().size_bytes();
  std::size_t bytes =
      2 * point_bytes + cell_words(table).size_bytes() + std::span(table.boxes).size_bytes();
  for (const auto& held : FieldAccess::arrays(field))
    bytes += divide_up(held->components, 3) * point_bytes;
  const std::size_t largest = std::max(point_bytes, cell_words(table).size_bytes());
  const Device& device = queue_.device();
  if (bytes <= memory_ && largest <= device.info().max_allocation) return memory_ - bytes;
  const auto megabytes = [](std::size_t count) { return static_cast<double>(count) / 1e6; };
  const Message obstacle =
      bytes <= memory_ ? phrase("{} allows one array just {:.4g} MB, and this has one of {:.4g} MB",
                                device.description(), megabytes(device.info().max_allocation),
                                megabytes(largest))
      : memory_ < device.info().memory
          ? phrase("{} is {:.4g} MB", Option{"memory"}, megabytes(memory_))
          : phrase("{} has {:.4g} MB", device.description(), megabytes(memory_));
  throw DeviceError(failure("mesh_too_large",
                            "a mesh must fit the device whole, and this one of {} cells takes "
                            "{:.4g} MB, but {}; give it more memory, or trace a part of it",
                            mesh_.cell_count(), megabytes(bytes), obstacle));
}

PointBuffer DeviceMesh::upload(const SourceValues& source) const {
  PointBuffer result{values_at_points(mesh_, table, source), {}};
  result.buffer = share<float4>(result.host.span());
  if (queue_.device().info().type != DeviceType::cpu) result.host = {};
  return result;
}

void DeviceMesh::set_values(const VectorField& field) {
  const std::size_t left = bytes_left_by(field);
  const FieldData& data = FieldAccess::data(field);
  const WholeArray whole(data.reader.get(), data.components.values.span(), 3, field.shape(), true);
  FloatSurvey found = survey_floats(whole.numbers);
  // The largest component becomes about 2^16, where the squares of all but the tiniest fit a float.
  const double scale = found.largest > 0 ? std::ldexp(1.0, 16 - std::ilogb(found.largest)) : 1;
  found.largest = static_cast<float>(found.largest * scale);
  const SourceValues source{.numbers = whole.numbers, .centering = data.centering, .scale = scale};
  PointBuffer stored = upload(source);
  std::vector<std::uint8_t> flags;
  if (found.has_invalid) flags = invalid_cells(table, source);
  const Buffer<const std::uint8_t> flagged = share<std::uint8_t>(flags);

  // Nothing has changed so far, so a field that is refused leaves the old one whole.
  queue_.finish();
  arrays_.clear();
  watched_ = {};
  vectors = std::move(stored);
  masks = flagged;
  invalid_cells_ = std::move(flags);
  info.hasMasks = invalid_cells_.empty() ? 0 : 1;
  speed_unit = (data.reader ? whole.unit : data.components.unit) / scale;
  survey = found;
  spare_bytes = left;
}

Buffer<const float4> DeviceMesh::array(const FieldArray& array, std::size_t first) {
  PointBuffer& held = arrays_[{&array, first}];
  if (held.buffer.size() > 0) return held.buffer;
  const std::array<std::size_t, 3> shape = mesh_.shape(array.centering);
  const WholeArray whole(array.reader.get(), array.values.span(), array.components, shape, false);
  held = upload({.numbers = whole.numbers,
                 .components = array.components,
                 .first = first,
                 .centering = array.centering,
                 .is_limited = true});
  return held.buffer;
}

Buffer<const float4> DeviceMesh::watched(const VectorField& field,
                                         std::span<const Threshold> thresholds) {
  if (thresholds.empty()) return {};
  return watched_.of(thresholds, [&] {
    std::vector<float4> all(table.points.size(), float4{-1, -1, -1, 0});
    for (std::size_t c = 0; c < thresholds.size(); ++c) {
      const HostArray<float> excess = excess_over(field, thresholds[c]);
      const HostArray<float4> own =
          values_at_points(mesh_, table,
                           {.numbers = excess.span(),
                            .components = 1,
                            .centering = watched_array(field, thresholds[c])->centering,
                            .is_limited = true});
      for (std::size_t i = 0; i < all.size(); ++i)
        (c == 0 ? all[i].x : c == 1 ? all[i].y : all[i].z) = own.span()[i].x;
    }
    const Buffer<float4> buffer(queue_.device(), all.size());
    queue_.write(buffer, all);
    return buffer;
  });
}

GeometrySources DeviceMesh::sources(const char* kernels, bool is_staggered) const {
  using namespace cl_mesh;
  const bool is_surface = table.dimension == 2;
  const bool has_tetrahedra = table.layout == CellLayout::tetrahedra;
  // All mixtures of shapes share one kernel.
  const int shapes = is_surface ? 3 : has_tetrahedra ? 8 : table.shapes == 1 ? 1 : 15;
  const char* layout = has_tetrahedra                        ? tetrahedra
                       : table.layout == CellLayout::general ? general
                                                             : structured;
  return {.switches = {{"SURFACE", is_surface},
                       {"SHAPES", shapes},
                       {"STAGGERED", is_staggered},
                       {"FRACTIONS", table.needs_fractions}},
          .files = {position, domain, layout, polynomial, faces, sampler, tree, search, crossing,
                    boundary, marks},
          .kernels = kernels};
}

}  // namespace clabi::detail
