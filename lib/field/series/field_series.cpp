#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/series/same_cells.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi {
namespace detail {
namespace {

bool hides_same_cells(const BlockReader& one, const BlockReader& other) {
  for (std::size_t i = 0; i < one.cell_count(); ++i) {
    if (one.is_hidden(i) != other.is_hidden(i)) return false;
  }
  return true;
}

/// Says what has become of the first snapshot's cells, or gives null if they are the same.
const char* change_of_cells(const VectorField& first, const VectorField& later) {
  if ((first.mesh() == nullptr) != (later.mesh() == nullptr) || first.shape() != later.shape())
    return "changes";
  if (first.mesh() == nullptr) return is_same_grid(first.grid(), later.grid()) ? nullptr : "moves";
  const MeshData& one = MeshData::of(*first.mesh());
  const MeshData& other = MeshData::of(*later.mesh());
  if (&one == &other) return nullptr;
  if (one.cell_count() != other.cell_count() || one.point_count() != other.point_count())
    return "changes";
  if (!std::ranges::equal(one.blocks(), other.blocks(), is_same_block)) return "moves or changes";
  return std::ranges::equal(one.readers(), other.readers(), hides_same_cells) ? nullptr : "changes";
}

void check_against_first(const VectorField& first, const VectorField& later) {
  if (const char* change = change_of_cells(first, later)) {
    throw InputError(failure("moving_mesh",
                             "the mesh {} after the first snapshot, and pathlines on a moving or "
                             "changing mesh are not supported; resample the snapshots onto one "
                             "grid, or trace the streamlines of one with {}",
                             change, Option{"select", "INDEX", "time"}));
  }
  const auto form = [](const VectorField& field) {
    const FieldData& data = FieldAccess::data(field);
    return std::tuple(data.centering, data.is_staggered, data.coordinate_system, data.radius);
  };
  if (form(first) == form(later)) return;
  throw InputError(failure("snapshots_differ",
                           "it and the first snapshot differ in their coordinates, or in whether "
                           "their vectors are at points, in cells or on faces"));
}

}  // namespace

void check_snapshot_time(std::size_t index, double time, double before) {
  if (std::isfinite(time) && time > before) return;
  throw InputError(failure(
      "invalid_times", "snapshot {} has the time {}{}; the times must be finite, and must rise",
      index, time, index > 0 ? fmt::format(", and the one before it {}", before) : ""));
}

VectorField with_own_values(const VectorField& field) {
  const FieldData& data = FieldAccess::data(field);
  VectorField own = field;
  if (data.reader) {
    const Region all{{}, field.shape()};
    ScaledFloats floats{HostArray<float>(3 * all.size())};
    floats.unit = unit_for(data.reader->read(all, 1, floats.values.span()));
    if (floats.unit != 1) data.reader->read(all, floats.unit, floats.values.span());
    own = FieldAccess::make(data, data.centering, std::move(floats));
    if (field.plane() != nullptr) own = own.slice(*field.plane());
  }
  for (const auto& array : FieldAccess::arrays(field)) {
    if (!data.reader && !array->reader) continue;
    const Region all{{}, sample_shape(data, array->centering)};
    HostArray<float> values(array->components * all.size());
    if (array->reader) {
      array->reader->read(all, 1, values.span());
    } else {
      std::ranges::copy(array->values.span(), values.span().begin());
    }
    own = FieldAccess::with_array(
        std::move(own), {array->name, array->components, array->centering, std::move(values)});
  }
  return own;
}

VectorField still_like(const VectorField& field) {
  Support support = FieldAccess::data(field);
  support.is_staggered = false;
  const std::array<ArrayView, 3> none{};
  const VectorField zeros =
      support.mesh ? VectorField::view(*support.mesh, none) : VectorField::view(support.grid, none);
  VectorField still = FieldAccess::make(support, Centering::points, vectors_of(zeros));
  const auto& series = FieldAccess::series(field);
  if (!series) return still;
  return FieldAccess::first(FieldAccess::make(std::make_shared<SeriesData>(
      series->axis(), SnapshotSource{[still](std::size_t) { return still; }})));
}

const TimeAxis& time_axis_of(const FieldSeries& series) {
  return FieldAccess::series(FieldAccess::first(series))->axis();
}

SeriesData::SeriesData(TimeAxis axis, SnapshotSource source)
    : axis_(std::move(axis)), source_(std::move(source)) {
  const std::vector<double>& times = axis_.times;
  if (times.empty()) throw InputError(failure("invalid_times", "a series needs a snapshot"));
  for (std::size_t i = 0; i < times.size(); ++i)
    check_snapshot_time(i, times[i], i > 0 ? times[i - 1] : -HUGE_VAL);
  first_ = source_.load(0);
}

std::optional<double> SeriesData::time(std::size_t index) const {
  if (is_live()) return source_.await(index);
  return index < axis_.times.size() ? std::optional(axis_.times[index]) : std::nullopt;
}

std::string SeriesData::name_of(std::size_t index) const {
  const std::string name = source_.name ? source_.name(index) : "";
  return fmt::format("snapshot {}{}", index, name.empty() ? "" : " (" + name + ")");
}

SnapshotSource SeriesData::sliced(const Plane& plane) const {
  return {[load = source_.load, plane](std::size_t index) { return load(index).slice(plane); },
          source_.name};
}

VectorField SeriesData::load(std::size_t index) const {
  const std::scoped_lock lock(mutex_);
  VectorField field = source_.load(index);
  check_against_first(*first_, field);
  return field;
}

VectorField SeriesData::snapshot(std::size_t index) const {
  if (index == 0) return *first_;
  try {
    return load(index);
  } catch (const InputError& error) {
    throw InputError(phrase("{}: {}", name_of(index), error.message()));
  } catch (const SystemError& error) {
    throw SystemError(phrase("{}: {}", name_of(index), error.message()));
  }
}

FieldSeries FieldAccess::make(std::shared_ptr<const SeriesData> series) {
  VectorField first = series->snapshot(0);
  first.series_ = std::move(series);
  return FieldSeries(std::move(first));
}

}  // namespace detail

namespace {

FieldSeries series_of(detail::TimeAxis axis, detail::SnapshotSource source) {
  return detail::FieldAccess::make(
      std::make_shared<detail::SeriesData>(std::move(axis), std::move(source)));
}

detail::SnapshotSource listed(std::size_t times, std::vector<VectorField> snapshots) {
  if (times != snapshots.size()) {
    throw InputError(detail::failure("invalid_times",
                                     "a series of {} snapshots needs as many times, but has {}",
                                     snapshots.size(), times));
  }
  return {[all = std::move(snapshots)](std::size_t index) { return all[index]; }};
}

}  // namespace

FieldSeries::FieldSeries(std::vector<double> times, std::vector<VectorField> snapshots)
    : FieldSeries([&] {
        detail::SnapshotSource source = listed(times.size(), std::move(snapshots));
        return series_of({std::move(times)}, std::move(source));
      }()) {}

FieldSeries::FieldSeries(std::vector<double> times, std::function<VectorField(std::size_t)> load)
    : FieldSeries(series_of({std::move(times)}, {[load = std::move(load)](std::size_t index) {
                              return detail::with_own_values(load(index));
                            }})) {}

std::span<const double> FieldSeries::times() const { return detail::time_axis_of(*this).times; }

VectorField FieldSeries::snapshot(std::size_t index) const {
  if (index < size()) return detail::FieldAccess::series(first_)->snapshot(index);
  throw InputError(
      detail::failure("out_of_range", "there is no snapshot {} among {}", index, size()));
}

FieldSeries FieldSeries::slice(const Plane& plane) const {
  const auto& whole = detail::FieldAccess::series(first_);
  return series_of(whole->axis(), whole->sliced(plane));
}

}  // namespace clabi
