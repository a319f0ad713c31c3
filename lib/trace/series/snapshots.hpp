#pragma once

#include <future>
#include <map>
#include <memory>

#include "trace/job.hpp"
#include "trace/series/legs.hpp"

namespace clabi::detail {

/// The snapshots that a device holds for one batch. While lines are between two, another thread
/// reads and uploads the next.
class Snapshots {
 public:
  /// All three must outlive this. Snapshots take the queues for `uploads` in turn.
  Snapshots(Geometry& first, const Job& job, std::span<const Queue> uploads)
      : first_(first), job_(job), uploads_(uploads) {}

  /// Waits for the leg's two snapshots, drops all others, and starts to fetch the next.
  std::pair<Geometry&, Geometry&> enter(const Leg& leg);

 private:
  Geometry& at(std::size_t index);
  std::shared_ptr<Geometry> fetch(std::size_t index) const;

  Geometry& first_;
  const Job& job_;
  std::span<const Queue> uploads_;
  std::map<std::size_t, std::shared_ptr<Geometry>> held_;
  std::size_t coming_index_ = 0;
  /// It comes last, so that its thread has ended before the other members go.
  std::future<std::shared_ptr<Geometry>> coming_;
};

/// Gives the attribute that stands for `wanted` in another snapshot.
WantedAttribute same_attribute_in(const VectorField& snapshot, const WantedAttribute& wanted);

}  // namespace clabi::detail
