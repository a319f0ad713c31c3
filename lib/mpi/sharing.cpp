// One-sided atomics would need no dealer, but over TCP they stall while their target is outside
// MPI, and Debian's Open MPI has none there at all.

#include "mpi/sharing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "clabi/error.hpp"
#include "mpi/failure.hpp"
#include "mpi/run_tracer.hpp"
#include "mpi/seed_order.hpp"
#include "support/message.hpp"

namespace clabi::mpi::detail {
namespace {

using std::chrono::microseconds;

struct Packet {
  /// A rank says `traced` after each run and gets another `run`, if there is one. Rank 0's last
  /// word to each is `end`, and each one's last is `ended`.
  enum Kind : std::uint64_t { traced, failed, ended, run, end };

  Kind kind = end;
  Run seeds{};
  /// By all ranks together.
  std::uint64_t seeds_done = 0;
};

/// A receive is always posted, so two ranks that send at once cannot block each other.
class Mailbox {
 public:
  explicit Mailbox(const Communicator& ranks) : ranks_(ranks) { post(); }
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox() {
    if (request_ == MPI_REQUEST_NULL) return;
    MPI_Cancel(&request_);
    MPI_Wait(&request_, MPI_STATUS_IGNORE);
  }

  void send(int rank, const Packet& packet) const {
    check(MPI_Send(&packet, words, MPI_UINT64_T, rank, 0, ranks_.handle()));
  }

  /// Calls take(sender, packet) for each that has come.
  template <class Take>
  void empty(const Take& take) {
    for (MPI_Status status; has_ended(request_, &status);) {
      const Packet packet = incoming_;
      post();
      take(status.MPI_SOURCE, packet);
    }
  }

 private:
  static constexpr int words = sizeof(Packet) / sizeof(std::uint64_t);

  void post() {
    check(
        MPI_Irecv(&incoming_, words, MPI_UINT64_T, MPI_ANY_SOURCE, 0, ranks_.handle(), &request_));
  }

  const Communicator& ranks_;
  Packet incoming_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

/// Only the end of the whole call is 1.
double part_of(std::uint64_t done, std::uint64_t seeds) {
  return static_cast<double>(done) / static_cast<double>(seeds + 1);
}

/// A rank that has asked for seeds is idle until it hears, and each look takes time from rank 0.
constexpr microseconds dealers_pause{400};
constexpr microseconds idle_pause{50};
/// A busy rank only listens for another's failure.
constexpr microseconds busy_pause{5000};

void deal(const Communicator& ranks, RunTracer& tracer, std::uint64_t seeds, Dealer& dealer,
          std::vector<Run> runs) {
  Mailbox mailbox(ranks);
  std::uint64_t done = 0;
  int at_work = ranks.size();
  int listening = ranks.size() - 1;
  bool is_over = false;
  const auto follow_up = [&](int rank) {
    Run& run = runs[static_cast<std::size_t>(rank)];
    done += run.size();
    run = dealer.next(static_cast<std::size_t>(rank));
    if (run.size() == 0) {
      is_over = --at_work == 0;
    } else if (rank == 0) {
      tracer.start(run);
    } else {
      mailbox.send(rank, {Packet::run, run, done});
    }
  };
  const auto take = [&](int rank, const Packet& packet) {
    if (packet.kind == Packet::traced && !is_over) follow_up(rank);
    if (packet.kind == Packet::failed) is_over = true;
    if (packet.kind == Packet::ended) --listening;
  };

  while (!is_over) {
    const bool was_busy = tracer.is_busy();
    if (!was_busy) std::this_thread::sleep_for(dealers_pause);
    tracer.attend(listening > 0 ? dealers_pause : busy_pause, part_of(done, seeds));
    if (tracer.failure()) {
      is_over = true;
    } else if (was_busy && !tracer.is_busy()) {
      follow_up(0);
    }
    mailbox.empty(take);
  }
  for (int rank = 1; rank < ranks.size(); ++rank) mailbox.send(rank, {Packet::end});
  tracer.stop();
  for (mailbox.empty(take); listening > 0; mailbox.empty(take))
    std::this_thread::sleep_for(dealers_pause);
}

void follow(const Communicator& ranks, RunTracer& tracer, std::uint64_t seeds) {
  Mailbox mailbox(ranks);
  std::uint64_t done = 0;
  bool is_over = false;
  bool has_told_failure = false;
  microseconds pause = idle_pause;
  while (!is_over) {
    const bool was_busy = tracer.is_busy();
    if (!was_busy || tracer.failure()) std::this_thread::sleep_for(pause);
    // An answer that does not come soon will not come, since the seeds have run out.
    pause = was_busy ? idle_pause : std::min(pause + pause / 8, 2 * dealers_pause);
    tracer.attend(busy_pause, part_of(done, seeds));
    if (tracer.failure()) {
      if (!std::exchange(has_told_failure, true)) mailbox.send(0, {Packet::failed});
    } else if (was_busy && !tracer.is_busy()) {
      mailbox.send(0, {Packet::traced});
    }
    mailbox.empty([&](int /*sender*/, const Packet& packet) {
      is_over = packet.kind == Packet::end;
      if (is_over) return;
      done = packet.seeds_done;
      tracer.start(packet.seeds);
    });
  }
  mailbox.send(0, {Packet::ended});
  tracer.stop();
}

/// Returns when every seed is traced or any rank's `tracer` has failed, with no packet in flight.
/// `busy` is as for Dealer.
void share_runs(const Communicator& ranks, RunTracer& tracer, std::uint64_t seeds,
                std::span<const std::uint64_t> busy) {
  // Each rank works out the first deal for itself. An empty run still has its options checked.
  Dealer dealer(seeds, busy);
  std::vector<Run> runs;
  for (std::size_t rank = 0; rank < busy.size(); ++rank) runs.push_back(dealer.next(rank));
  tracer.start(runs[static_cast<std::size_t>(ranks.rank())]);
  ranks.rank() == 0 ? deal(ranks, tracer, seeds, dealer, runs) : follow(ranks, tracer, seeds);
}

/// With fewer seeds than this in a run, part of the device has nothing to do.
std::uint64_t seeds_to_keep_busy(const DeviceInfo& device) {
  return device.type == DeviceType::gpu ? 4 * device.lanes()
                                        : 64 * std::max<std::uint64_t>(device.compute_units, 1);
}

/// The driver and the tracer have threads of their own, though those never call MPI.
void check_thread_level(const TraceOptions& options) {
  int level = MPI_THREAD_SINGLE;
  check(MPI_Query_thread(&level));
  if (level >= MPI_THREAD_FUNNELED) return;
  clabi::detail::tell(
      options, clabi::detail::note(
                   "mpi_single_thread",
                   "MPI was told that this process has one thread, but tracing starts more, "
                   "which not every MPI bears; ask MPI_Init_thread for MPI_THREAD_FUNNELED"));
}

}  // namespace

void share_seeds(const Communicator& ranks, PieceSink& sink, Tracer& tracer,
                 std::span<const Point> seeds, const TraceOptions& options) {
  std::optional<RunTracer> runs;
  const std::vector<std::string> told = ranks.gather([&] {
    check_thread_level(options);
    runs.emplace(sink, tracer, seeds, options);
    return fmt::format("{:016x}{}", digest_of(seeds), seeds_to_keep_busy(tracer.device().info()));
  });
  constexpr std::size_t digest_size = 16;
  std::vector<std::uint64_t> busy;
  for (const std::string& text : told) {
    if (text.compare(0, digest_size, told.front(), 0, digest_size) != 0) {
      throw InputError(clabi::detail::failure(
          "ranks_differ",
          "rank {} has other seeds than rank 0; give every rank all the seeds, in the same order",
          busy.size()));
    }
    busy.push_back(std::stoull(text.substr(digest_size)));
  }
  share_runs(ranks, *runs, seeds.size(), busy);
  ranks.agree(runs->failure());
  ranks.together([&] {
    if (options.on_progress) options.on_progress(1);
  });
}

}  // namespace clabi::mpi::detail
