#include "trace/team/threads.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "clabi/error.hpp"
#include "field/lines/join_lines.hpp"

namespace clabi::detail {
namespace {

using namespace std::chrono_literals;

std::vector<BatchSize> batch_sizes_of(std::span<const Teammate> teammates) {
  std::vector<BatchSize> batch_sizes;
  for (const Teammate& teammate : teammates) batch_sizes.push_back(teammate.batch_size);
  return batch_sizes;
}

class TeamThreads {
 public:
  TeamThreads(std::span<const Teammate> teammates, std::size_t seed_count)
      : teammates_(teammates),
        seed_count_(seed_count),
        balancer_(seed_count, batch_sizes_of(teammates)),
        outboxes_(teammates.size()) {}

  ~TeamThreads() {
    stop(nullptr);
    for (std::thread& thread : threads_) thread.join();
  }

  void start() {
    const std::lock_guard lock(mutex_);
    for (std::size_t member = 0; member < teammates_.size(); ++member) {
      balancer_.deal(member, now());
      threads_.emplace_back([this, member] { work(member); });
    }
  }

  std::vector<std::size_t> pass_on(LineSink& sink, const Hooks& hooks) {
    std::vector<std::size_t> shares(teammates_.size());
    Progress progress(hooks);
    while (written_ < seed_count_) {
      progress.report(part_done());
      if (std::optional<Delivery> next = wait_for_next()) {
        sink.write(next->lines);
        shares[next->member] += next->lines.size();
        hand_back(std::move(*next));
      }
    }
    progress.end();
    return shares;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  struct Delivery {
    std::size_t member;
    Streamlines lines;
  };

  struct Outbox {
    /// The bytes of the device's lines that the sink has not had yet.
    std::size_t waiting_bytes = 0;
    std::vector<Streamlines> spares;
    /// How far the device's run has got, as a seed's number.
    double reached = 0;
  };

  double now() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  void stop(const std::exception_ptr& failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = failure;
    is_stopping_ = true;
    changed_.notify_all();
  }

  // These run on the calling thread.

  double part_done() {
    const std::lock_guard lock(mutex_);
    auto seeds = static_cast<double>(delivered_);
    for (std::size_t member = 0; member < outboxes_.size(); ++member) {
      const SeedRun left = balancer_.left(member);
      seeds += std::clamp(outboxes_[member].reached - static_cast<double>(left.first), 0.0,
                          static_cast<double>(left.count));
    }
    return seeds / static_cast<double>(seed_count_);
  }

  std::optional<Delivery> wait_for_next() {
    Lock lock(mutex_);
    changed_.wait_for(lock, 20ms, [&] { return failure_ || deliveries_.contains(written_); });
    if (failure_) std::rethrow_exception(failure_);
    auto next = deliveries_.extract(written_);
    return next ? std::optional(std::move(next.mapped())) : std::nullopt;
  }

  void hand_back(Delivery delivery) {
    const std::lock_guard lock(mutex_);
    Outbox& outbox = outboxes_[delivery.member];
    written_ += delivery.lines.size();
    outbox.waiting_bytes -= bytes_of(delivery.lines);
    if (outbox.spares.size() < 3) outbox.spares.push_back(std::move(delivery.lines));
    changed_.notify_all();
  }

  // These run on the devices' threads.

  bool is_far_ahead(std::size_t member) const {
    return outboxes_[member].waiting_bytes > 2 * teammates_[member].batch_size.bytes;
  }

  bool must_drop_run(std::size_t member) const {
    return is_stopping_ || balancer_.left(member).count == 0;
  }

  std::optional<SeedRun> wait_for_run(std::size_t member) {
    Lock lock(mutex_);
    while (!is_stopping_ && delivered_ < seed_count_ && !balancer_.is_hopeless(member)) {
      if (balancer_.left(member).count == 0) {
        const auto only_from = is_far_ahead(member) ? std::optional(written_) : std::nullopt;
        if (!balancer_.deal(member, now(), only_from))
          balancer_.take_over(member, now(), only_from);
      }
      outboxes_[member].reached = 0;
      if (balancer_.left(member).count > 0) return balancer_.left(member);
      // The wait is short, because a run can fall due for taking over with nothing else changing.
      changed_.wait_for(lock, 2ms);
    }
    return std::nullopt;
  }

  void deliver(std::size_t member, Streamlines lines) {
    Lock lock(mutex_);
    if (must_drop_run(member)) throw Cancelled("the run is not needed");
    const std::size_t first = balancer_.left(member).first;
    balancer_.report(member, lines.size(), bytes_of(lines), now());
    outboxes_[member].waiting_bytes += bytes_of(lines);
    delivered_ += lines.size();
    deliveries_.emplace(first, Delivery{member, std::move(lines)});
    changed_.notify_all();
    while (!must_drop_run(member) && is_far_ahead(member) &&
           balancer_.left(member).first != written_) {
      if (balancer_.take_over(member, now(), written_))
        throw Cancelled("an earlier run comes first");
      balancer_.pause(member, now());
      changed_.wait_for(lock, 2ms);
      balancer_.resume(member, now());
    }
  }

  RunLink link_for(std::size_t member, SeedRun run) {
    RunLink link;
    link.on_progress = [this, member, run](double part) {
      const std::lock_guard lock(mutex_);
      outboxes_[member].reached =
          static_cast<double>(run.first) + part * static_cast<double>(run.count);
    };
    link.is_cancelled = [this, member] {
      const std::lock_guard lock(mutex_);
      return must_drop_run(member);
    };
    link.spare = [this, member] {
      const std::lock_guard lock(mutex_);
      std::vector<Streamlines>& spares = outboxes_[member].spares;
      if (spares.empty()) return Streamlines{};
      Streamlines spare = std::move(spares.back());
      spares.pop_back();
      return spare;
    };
    link.deliver = [this, member](Streamlines lines) { deliver(member, std::move(lines)); };
    return link;
  }

  void work(std::size_t member) {
    try {
      while (const std::optional<SeedRun> run = wait_for_run(member)) {
        try {
          teammates_[member].trace(*run, link_for(member, *run));
        } catch (const Cancelled&) {
          continue;
        }
      }
    } catch (...) {
      stop(std::current_exception());
    }
  }

  std::span<const Teammate> teammates_;
  std::size_t seed_count_;
  Clock::time_point start_ = Clock::now();
  std::vector<std::thread> threads_;

  /// The mutex guards all the members after it.
  std::mutex mutex_;
  std::condition_variable changed_;
  LoadBalancer balancer_;
  std::vector<Outbox> outboxes_;
  /// The batches that wait for the sink, by their first seed.
  std::map<std::size_t, Delivery> deliveries_;
  /// These count seeds. Only the calling thread changes `written_`.
  std::size_t delivered_ = 0;
  std::size_t written_ = 0;
  bool is_stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace

std::vector<std::size_t> trace_on_threads(std::span<const Teammate> teammates,
                                          std::size_t seed_count, LineSink& sink,
                                          const Hooks& hooks) {
  TeamThreads threads(teammates, seed_count);
  threads.start();
  return threads.pass_on(sink, hooks);
}

}  // namespace clabi::detail
