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

  /// The ranks of a node take its devices in turn. Of those that `selector` names, or else
  /// CLABI_DEVICE, only the best kind is used, so a CPU is passed over for a GPU. "all" uses all.
  Device device(std::string_view selector = {}) const;

  /// As Tracer::prepare, but one rank compiles the kernels and the others find them in the cache.
  void prepare(Tracer& tracer, const TraceOptions& options) const;

  /// Every rank passes all the seeds, and its sink gets the lines of those that it traced. The sink
  /// is called on another thread, where it must not use MPI, and it is not finished.
  /// `is_cancelled` on any rank stops all, and `on_progress` tells of the whole job. So do the
  /// warnings, which each rank that has a hook for them gets once.
  void trace_into(PieceSink& sink, Tracer& tracer, std::span<const Point> seeds,
                  const TraceOptions& options = {}) const;

  /// A .pvtp at rank 0's `path`, with a .vtp for each rank beside it. Every rank calls its
  /// finish(), and an old output stays whole until all pieces are complete.
  std::unique_ptr<PieceSink> open_line_file(const std::filesystem::path& path,
                                            const WriteOptions& options = {}) const;

 private:
  std::shared_ptr<const detail::Communicator> communicator_;
};

}  // namespace clabi::mpi
