#include "clabi/trace/live_trace.hpp"

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include "clabi/error.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/validate.hpp"

namespace clabi {
namespace detail {

/// Hands snapshots from the simulation's thread to the tracer's, and keeps the last few.
class SnapshotFeed {
 public:
  /// Waits until the tracer asks for this snapshot, or has stopped.
  void push(double time, VectorField snapshot) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || count_ <= asked_; });
    // A leg uses two snapshots, and the next is fetched meanwhile.
    if (recent_.size() == 3) recent_.pop_front();
    recent_.emplace_back(time, std::move(snapshot));
    first_times_.resize(std::min<std::size_t>(++count_, 3), time);
    changed_.notify_all();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

  std::optional<double> await(std::size_t index) {
    std::unique_lock lock(mutex_);
    asked_ = std::max(asked_, index);
    changed_.notify_all();
    changed_.wait(lock, [&] { return is_closed_ || index < count_; });
    if (index >= count_) return std::nullopt;
    return index < first_times_.size() ? first_times_[index] : entry(index).first;
  }

  VectorField load(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    return entry(index).second;
  }

 private:
  const std::pair<double, VectorField>& entry(std::size_t index) const {
    return recent_.at(index + recent_.size() - count_);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<double, VectorField>> recent_;
  /// The first leg settles the kernel's unit of time, so its times are asked for again.
  std::vector<double> first_times_;
  std::size_t count_ = 0;
  std::size_t asked_ = 0;
  bool is_closed_ = false;
};

}  // namespace detail

using detail::SnapshotFeed;

struct LiveTrace::State {
  State(Device on, std::span<const Point> from, TraceOptions how, const DeviceLimits& within)
      : device(std::move(on)),
        seeds(from.begin(), from.end()),
        options(std::move(how)),
        limits(within) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    is_cancelled = true;
    feed.close();
  }

  Streamlines trace(double first_time) {
    const auto close = [](SnapshotFeed* ended) { ended->close(); };
    const std::unique_ptr<SnapshotFeed, decltype(close)> closer(&feed, close);
    const auto series = std::make_shared<detail::SeriesData>(
        detail::TimeAxis{{first_time}},
        detail::SnapshotSource{.load = [this](std::size_t index) { return feed.load(index); },
                               .await = [this](std::size_t index) { return feed.await(index); }});
    TraceOptions hooked = options;
    if (hooked.direction == Direction::both) hooked.direction = Direction::forward;
    hooked.is_cancelled = [this] {
      return is_cancelled || (options.is_cancelled && options.is_cancelled());
    };
    return Tracer(device, detail::FieldAccess::make(series), limits).trace(seeds, hooked);
  }

  Device device;
  std::vector<Point> seeds;
  TraceOptions options;
  DeviceLimits limits;
  SnapshotFeed feed;
  std::atomic<bool> is_cancelled = false;
  std::size_t pushed = 0;
  double last_time = -HUGE_VAL;
  /// It comes last, so that its thread has ended before the other members go.
  std::shared_future<Streamlines> lines;
};

LiveTrace::LiveTrace(const Device& device, std::span<const Point> seeds,
                     const TraceOptions& options, const DeviceLimits& limits)
    : state_(std::make_unique<State>(device, seeds, options, limits)) {
  detail::validate(options);
}

LiveTrace::LiveTrace(LiveTrace&&) noexcept = default;
LiveTrace& LiveTrace::operator=(LiveTrace&&) noexcept = default;
LiveTrace::~LiveTrace() = default;

LiveTrace::State& LiveTrace::state() const {
  if (state_) return *state_;
  throw InputError(detail::failure("trace_finished", "this LiveTrace is finished; start another"));
}

void LiveTrace::push(double time, const VectorField& snapshot) {
  State& own = state();
  detail::check_snapshot_time(own.pushed, time, own.last_time);
  own.feed.push(time, detail::with_own_values(snapshot));
  own.last_time = time;
  if (own.pushed++ == 0)
    own.lines = std::async(std::launch::async, [&own, time] { return own.trace(time); });
  if (own.lines.wait_for(std::chrono::seconds(0)) == std::future_status::ready) own.lines.get();
}

Streamlines LiveTrace::finish() {
  if (state().pushed == 0)
    throw InputError(
        detail::failure("invalid_times", "no snapshot was pushed, and lines need two"));
  const std::unique_ptr<State> ended = std::move(state_);
  ended->feed.close();
  return ended->lines.get();
}

}  // namespace clabi
