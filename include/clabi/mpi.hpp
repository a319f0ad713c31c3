#pragma once

#include <mpi.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "clabi/field/piece_sink.hpp"
#include "clabi/io/write.hpp"
#include "clabi/trace/tracer.hpp"

namespace clabi::mpi {

namespace detail {
class Communicator;
}

/// The ranks of a communicator, which trace one set of seeds between them.
///
/// Every rank makes the same calls in the same order, and MPI is used on the calling thread alone.
/// If a call fails on any rank, it throws the same Error on all, which names the rank and keeps
/// the cause's code and options. The ranks can then go on to other calls.
class Ranks {
 public:
  /// Works on a duplicate of `communicator`.
  explicit Ranks(MPI_Comm communicator);
  Ranks(Ranks&& other) noexcept;
  Ranks& operator=(Ranks&& other) noexcept;
  ~Ranks();

  int rank() const;
  int size() const;

  /// Runs `work`, such as reading the field, so that a failure on one rank is a failure on all.
  void together(const std::function<void()>& work) const;

  /// Chooses this rank's device. The ranks of a node take turns over the best kind of device that
  /// `selector`, or else CLABI_DEVICE, names. So a GPU is preferred to a CPU. "all" uses all kinds.
  Device device(std::string_view selector = {}) const;

  /// As Tracer::prepare, but one rank compiles the kernels and the others find them in the cache.
  void prepare(Tracer& tracer, const TraceOptions& options) const;

  /// Traces this rank's share of the seeds into `sink`. Every rank passes all the seeds. The sink
  /// is called on another thread, where it must not use MPI, and you call its finish() yourself.
  /// `is_cancelled` on any rank stops all ranks. `on_progress` and the warnings cover the whole
  /// job, and each rank with a callback gets each warning once.
  void trace_into(PieceSink& sink, Tracer& tracer, std::span<const Point> seeds,
                  const TraceOptions& options = {}) const;

  /// Opens a .pvtp at rank 0's `path`, with a .vtp for each rank beside it. Every rank must call
  /// its finish(). An old output stays whole until all the pieces are complete.
  std::unique_ptr<PieceSink> open_line_file(const std::filesystem::path& path,
                                            const WriteOptions& options = {}) const;

 private:
  std::shared_ptr<const detail::Communicator> communicator_;
};

}  // namespace clabi::mpi
