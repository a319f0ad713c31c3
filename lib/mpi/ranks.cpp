#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "clabi/error.hpp"
#include "clabi/io/detail/pieces.hpp"
#include "clabi/mpi.hpp"
#include "mpi/device_turns.hpp"
#include "mpi/seed_order.hpp"
#include "mpi/sharing.hpp"

namespace clabi::mpi {
namespace {

/// With fewer seeds than this in a run, part of the device has nothing to do.
std::uint64_t seeds_to_keep_busy(const DeviceInfo& device) {
  return std::max<std::uint64_t>(device.compute_units, 1) *
         (device.type == DeviceType::gpu ? 512 : 64);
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
  std::optional<detail::RunTracer> runs;
  const std::vector<std::string> told = communicator_->gather([&] {
    runs.emplace(sink, tracer, seeds, options);
    return fmt::format("{:016x}{}", detail::digest_of(seeds),
                       seeds_to_keep_busy(tracer.device().info()));
  });
  constexpr std::size_t digest_size = 16;
  std::vector<std::uint64_t> busy;
  for (const std::string& text : told) {
    if (text.compare(0, digest_size, told.front(), 0, digest_size) != 0) {
      throw InputError(fmt::format(
          "rank {} has other seeds than rank 0; give every rank all the seeds, in the same order",
          busy.size()));
    }
    busy.push_back(std::stoull(text.substr(digest_size)));
  }
  detail::share_runs(*communicator_, *runs, seeds.size(), busy);
  communicator_->agree(runs->failure());
  together([&] {
    if (options.on_progress) options.on_progress(1);
  });
}

std::unique_ptr<PieceSink> Ranks::open_line_file(const std::filesystem::path& path,
                                                 const WriteOptions& options) const {
  const auto gather = [ranks = communicator_](const std::function<std::string()>& work) {
    return ranks->gather(work);
  };
  return clabi::detail::open_line_piece(path, static_cast<std::size_t>(rank()), gather, options);
}

}  // namespace clabi::mpi
