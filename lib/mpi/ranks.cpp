#include <cstdlib>
#include <cstring>
#include <optional>

#include "clabi/io/detail/pieces.hpp"
#include "clabi/mpi.hpp"
#include "mpi/device_turns.hpp"
#include "mpi/sharing.hpp"
#include "trace/diagnosis/diagnosis.hpp"
#include "trace/tracer_access.hpp"

namespace clabi::mpi {
namespace {

using clabi::detail::LineCounter;
using clabi::detail::Tally;

/// Counts a rank's lines on their way to the caller's sink.
struct CountingPieceSink : PieceSink {
  CountingPieceSink(PieceSink& to, const LineCounter& by) : sink(to), counter(by) {}

  void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) override {
    counter.add(lines, seeds);
    sink.write(lines, seeds);
  }

  PieceSink& sink;
  LineCounter counter;
};

Tally sum_over_ranks(const detail::Communicator& ranks, const Tally& own) {
  Tally total;
  for (const std::string& bytes :
       ranks.gather([&] { return std::string(reinterpret_cast<const char*>(&own), sizeof own); })) {
    Tally share;
    std::memcpy(&share, bytes.data(), sizeof share);
    total.add(share);
  }
  return total;
}

}  // namespace

Ranks::Ranks(MPI_Comm communicator)
    : communicator_(std::make_shared<detail::Communicator>(communicator)) {}
Ranks::Ranks(Ranks&&) noexcept = default;
Ranks& Ranks::operator=(Ranks&&) noexcept = default;
Ranks::~Ranks() = default;

int Ranks::rank() const { return communicator_->rank(); }
int Ranks::size() const { return communicator_->size(); }

void Ranks::together(const std::function<void()>& work) const { communicator_->together(work); }

Device Ranks::device(std::string_view selector) const {
  if (const char* chosen = std::getenv("CLABI_DEVICE"); chosen != nullptr && selector.empty())
    selector = chosen;
  std::optional<Device> device;
  together([&] {
    const std::vector<Device> devices = Device::matching(selector);
    std::vector<DeviceInfo> infos;
    for (const Device& each : devices) infos.push_back(each.info());
    const auto turn = static_cast<std::size_t>(communicator_->rank_in_node());
    device = devices[detail::device_in_turn(infos, turn, selector == "all")];
    device->context();
  });
  return *device;
}

void Ranks::prepare(Tracer& tracer, const TraceOptions& options) const {
  // The caches may be on a shared disk, or on each node's own.
  const int own_turn = rank() == 0 ? 0 : communicator_->rank_in_node() == 0 ? 1 : 2;
  for (int turn = 0; turn < 3; ++turn) {
    together([&] {
      if (turn == own_turn) tracer.prepare(options);
    });
  }
}

void Ranks::trace_into(PieceSink& sink, Tracer& tracer, std::span<const Point> seeds,
                       const TraceOptions& options) const {
  std::optional<clabi::detail::Releases> all;
  together([&] {
    const auto& field = clabi::detail::TracerAccess::team(tracer).leader().field();
    all = clabi::detail::repeat_releases(seeds, options, field);
    clabi::detail::with_release_times(seeds, options);
  });
  if (all) return trace_into(sink, tracer, all->seeds, all->options);
  // Every rank must count its lines if any rank has a hook for the warnings.
  if (!communicator_->any(!seeds.empty() && clabi::detail::hears_warnings(options)))
    return detail::share_seeds(*communicator_, sink, tracer, seeds, options);
  const auto team = [&]() -> clabi::detail::Team& {
    return clabi::detail::TracerAccess::team(tracer);
  };
  std::optional<CountingPieceSink> counting;
  together([&] {
    counting.emplace(sink, LineCounter(team().leader().field(), options.ends_only, seeds.size()));
    team().take_not_followed(options);
  });
  detail::share_seeds(*communicator_, *counting, tracer, seeds, options);
  together([&] { counting->counter.add_not_followed(team().take_not_followed(options)); });
  const Tally total = sum_over_ranks(*communicator_, counting->counter.tally());
  together([&] { clabi::detail::diagnose(total, team().leader(), seeds, options); });
}

std::unique_ptr<PieceSink> Ranks::open_line_file(const std::filesystem::path& path,
                                                 const WriteOptions& options) const {
  const auto gather = [ranks = communicator_](const std::function<std::string()>& work) {
    return ranks->gather(work);
  };
  return clabi::detail::open_line_piece(path, static_cast<std::size_t>(rank()), gather, options);
}

}  // namespace clabi::mpi
