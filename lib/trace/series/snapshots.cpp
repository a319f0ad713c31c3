#include "trace/series/snapshots.hpp"

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "support/text.hpp"
#include "trace/stops/watched.hpp"

namespace clabi::detail {
namespace {

void require_whole(const Geometry& snapshot) {
  if (!snapshot.facts().is_paged) return;
  throw DeviceError(failure("series_too_large",
                            "pathlines need {} whole snapshots on the device, which has no room "
                            "for them; raise {}, or crop or coarsen the field",
                            resident_snapshots, Option{"memory"}));
}

}  // namespace

WantedAttribute same_attribute_in(const VectorField& snapshot, const WantedAttribute& wanted) {
  if (wanted.array == nullptr) return wanted;
  for (const auto& array : FieldAccess::arrays(snapshot)) {
    if (array->name == wanted.name && array->components == wanted.components)
      return {wanted.name, wanted.components, std::nullopt, array.get()};
  }
  throw InputError(failure("snapshots_differ", "it lacks the first snapshot's array '{}'",
                           printable(wanted.name)));
}

std::shared_ptr<Geometry> Snapshots::fetch(std::size_t index) const {
  const SeriesData& series = *job_.timetable.series;
  const VectorField field = series.snapshot(index);
  try {
    for (const WantedAttribute& wanted : job_.attributes) same_attribute_in(field, wanted);
    for (const Threshold& threshold : job_.thresholds) watched_array(field, threshold);
    const Queue& queue = uploads_[index % uploads_.size()];
    std::shared_ptr<Geometry> snapshot = first_.with_values(queue, field, job_.periods);
    require_whole(*snapshot);
    const auto cells = [](const Period& period) { return period.cells; };
    if (!std::ranges::equal(snapshot->find_periods(job_.periodic), job_.periods, {}, cells,
                            cells)) {
      throw InputError(failure("snapshots_differ",
                               "it and the first snapshot differ in whether their last layer "
                               "repeats the first; say which is meant in {}",
                               Option{"periodic"}));
    }
    // This measures the snapshot's roughness, while the device has other work.
    variant_between(job_, *snapshot, *snapshot);
    queue.finish();
    return snapshot;
  } catch (const InputError& error) {
    throw InputError(phrase("{}: {}", series.name_of(index), error.message()));
  }
}

Geometry& Snapshots::at(std::size_t index) {
  if (index == 0) {
    require_whole(first_);
    return first_;
  }
  std::shared_ptr<Geometry>& held = held_[index];
  if (!held) held = fetch(index);
  return *held;
}

std::pair<Geometry&, Geometry&> Snapshots::enter(const Leg& leg) {
  const auto is_needed = [&](std::size_t index) { return index == leg.from || index == leg.to; };
  std::erase_if(held_, [&](const auto& entry) { return !is_needed(entry.first); });
  if (coming_.valid() && is_needed(coming_index_)) held_[coming_index_] = coming_.get();
  coming_ = {};
  Geometry& from = at(leg.from);
  Geometry& to = at(leg.to);
  if (!leg.is_last && leg.next != 0) {
    coming_index_ = leg.next;
    coming_ = std::async(std::launch::async | std::launch::deferred,
                         [this, index = leg.next] { return fetch(index); });
  }
  return {from, to};
}

}  // namespace clabi::detail
