#include "trace/lattice/local_vectors.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "field/storage.hpp"
#include "field/view_reader.hpp"
#include "trace/lattice/buffer_reader.hpp"
#include "trace/lattice/own_axes.hpp"

namespace clabi::detail {
namespace {

std::shared_ptr<const RegionReader> reader_of(const VectorField& field) {
  const FieldData& data = FieldAccess::data(field);
  if (data.reader) return data.reader;
  const float* xyz = data.components.values.span().data();
  constexpr std::ptrdiff_t stride = 3 * sizeof(float);
  const std::array<ArrayView, 3> views{{{xyz, stride}, {xyz + 1, stride}, {xyz + 2, stride}}};
  return std::make_shared<ViewReader>(views, field.shape(), nullptr);
}

/// A CPU loads four floats for each vector. The last load is safe if it stays within its page.
bool has_padding(std::span<const float> xyz) {
  constexpr std::uintptr_t least_page = 4096;
  return reinterpret_cast<std::uintptr_t>(xyz.data() + xyz.size()) % least_page != 0;
}

float turned_component(const Point& row, const LocalPoint& vector) {
  double sum = 0;
  double terms = 0;
  for (std::size_t c = 0; c < 3; ++c) {
    // A NaN in a component that is dropped must not spread to the others.
    const double term = row[c] != 0 ? row[c] * vector[c] : 0;
    sum += term;
    terms += std::abs(term);
  }
  // What is left of terms that cancel is rounding, and would push a line off a face.
  return std::abs(sum) < 0x1p-23 * terms ? 0 : static_cast<float>(sum);
}

}  // namespace

void LocalVectors::Seen::add(const Seen& other) {
  floats.add(other.floats);
  largest_given = std::max(largest_given, other.largest_given);
  dropped = std::max(dropped, other.dropped);
  drops_any = drops_any || other.drops_any;
}

LocalVectors::LocalVectors(const VectorField& field)
    : field_(field),
      source_(reader_of(field)),
      has_own_unit_(!FieldAccess::data(field).reader),
      turn_(inverse({directions_of(field.grid())}).linear),
      is_turned_(directions_of(field.grid()) != identity_matrix),
      is_plane_(std::ranges::count(field.grid().shape, 1) > 0),
      unit_(FieldAccess::data(field).components.unit) {
  if (has_own_unit_ && !is_turned_ && !is_plane_) {
    known_.floats = FieldAccess::data(field).survey;
    is_surveyed_ = true;
  } else if (const BufferReader* buffer = on_device()) {
    const auto [kept, dropped] = buffer->survey(signs_times(1));
    known_ = {.floats = kept, .dropped = dropped.largest};
    is_surveyed_ = true;
  } else if (source_->is_in_file()) {
    probe();
  } else {
    survey([] {});
  }
}

const BufferReader* LocalVectors::on_device() const {
  const auto* buffer = dynamic_cast<const BufferReader*>(source_.get());
  return field_.grid().direction == identity_matrix ? buffer : nullptr;
}

float3 LocalVectors::signs_times(float factor) const {
  const auto along = [&](std::size_t axis) {
    return field_.grid().shape[axis] > 1 ? factor * static_cast<float>(turn_[axis][axis]) : 0;
  };
  return {along(0), along(1), along(2)};
}

void LocalVectors::turn(std::span<float> vectors, Seen& seen) const {
  const Grid& grid = field_.grid();
  for (std::size_t r = 0; r < 3 && grid.direction == identity_matrix; ++r) {
    for (std::size_t i = r; i < vectors.size() && turn_[r][r] < 0; i += 3) vectors[i] = -vectors[i];
  }
  for (std::size_t i = 0; i < vectors.size() && grid.direction != identity_matrix; i += 3) {
    const LocalPoint given{vectors[i], vectors[i + 1], vectors[i + 2]};
    for (std::size_t r = 0; r < 3; ++r) vectors[i + r] = turned_component(turn_[r], given);
  }
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t i = r; i < vectors.size() && grid.shape[r] == 1; i += 3) {
      if (vectors[i] == 0) continue;
      if (std::isfinite(vectors[i])) seen.dropped = std::max(seen.dropped, std::abs(vectors[i]));
      seen.drops_any = true;
      vectors[i] = 0;
    }
  }
}

LocalVectors::Seen LocalVectors::read_turned(const Region& region, std::span<float> out) const {
  Seen seen;
  seen.largest_given = source_->read(region, has_own_unit_ ? 1 : unit_, out);
  if (is_turned_ || is_plane_) turn(out, seen);
  return seen;
}

void LocalVectors::read(const Region& region, std::span<float> out) const {
  Seen seen = read_turned(region, out);
  if (is_surveyed_) return;
  seen.floats = survey_floats(out);
  const std::lock_guard lock(mutex_);
  met_.add(seen);
}

HostValues LocalVectors::values(bool padded) const {
  HostValues values{
      .shape = field_.shape(),
      .components = 3,
      .read = [this](const Region& region, std::span<float> out) { read(region, out); },
      .is_in_file = source_->is_in_file(),
      .order = source_->order(),
      .stored_width = padded ? 4U : 3U,
      .scale = padded ? scale() : 1};
  if (const BufferReader* buffer = on_device()) {
    values.store = [buffer, width = values.stored_width, factors = signs_times(values.scale)](
                       const Device& device, const Buffer<float>& to) {
      return buffer->store(device, to, width, factors);
    };
  }
  const std::span<const float> xyz = source_->in_place();
  if (!xyz.empty() && !is_turned_ && !known_.drops_any &&
      (has_own_unit_ || (unit_ == 1 && (padded || has_padding(xyz))))) {
    values.in_place = {xyz.data(), xyz.size() + (padded ? 0 : FieldData::padding)};
  }
  return values;
}

bool LocalVectors::follow_reads() {
  const std::pair before(unit_, scale());
  known_.add(std::exchange(met_, {}));
  if (const double unit = unit_for(known_.largest_given); !has_own_unit_ && unit != unit_) {
    unit_ = unit;
    known_ = {.floats = {static_cast<float>(known_.largest_given / unit)},
              .largest_given = known_.largest_given};
  }
  return std::pair(unit_, scale()) != before;
}

void LocalVectors::look_at(const std::function<void()>& read_regions) {
  // Rarely, the numbers turn out not to suit a float as they are.
  for (double unit = 0; unit != unit_;) {
    unit = unit_;
    read_regions();
    follow_reads();
  }
}

void LocalVectors::probe() {
  static constexpr std::size_t across = 6;
  const auto [nx, ny, nz] = field_.shape();
  look_at([&, nx = nx, ny = ny, nz = nz] {
    for (std::size_t i = 0; i < across * across; ++i) {
      const auto middle = [](std::size_t part, std::size_t size) {
        return (2 * part + 1) * size / (2 * across);
      };
      const std::size_t count = std::min<std::size_t>(nx, 256);
      const Region row{{middle((i + i / across) % across, nx - count), middle(i % across, ny),
                        middle(i / across, nz)},
                       {count, 1, 1}};
      read(row, scratch_floats(3 * count));
    }
  });
}

void LocalVectors::survey(const std::function<void()>& between) {
  if (is_surveyed_) return;
  const Pieces slabs({{}, field_.shape()}, 1024 * cached_values);
  look_at([&] {
    for (std::size_t i = 0; i < slabs.size(); ++i) {
      between();
      for_each_piece(slabs[i],
                     [&](const Region& piece) { read(piece, scratch_floats(3 * piece.size())); });
    }
  });
  is_surveyed_ = true;
}

float LocalVectors::scale() const {
  // It changes only at every 32nd power of two, so that a part of a field gives the whole's.
  const int exponent = largest() > 0 ? std::ilogb(largest()) : 0;
  const int band = (exponent + 16 + 160) / 32 - 5;
  return std::ldexp(1.0F, std::min(32 - 32 * band, 120));
}

double LocalVectors::dropped_part() const {
  return known_.dropped > 0 ? known_.dropped / std::max(largest(), known_.dropped) : 0;
}

}  // namespace clabi::detail
