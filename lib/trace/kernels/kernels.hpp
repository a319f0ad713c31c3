#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>

#include "clabi/compute/kernel.hpp"
#include "clabi/field/streamlines.hpp"
#include "clabi/trace/options.hpp"
#include "trace/kernels/device_structs.hpp"
#include "trace/kernels/schedule.hpp"

namespace clabi::detail {

enum class Stepping { fixed_length, adaptive, fixed_time };

/// What the tracing kernel is compiled for, so that no line pays for a feature it does not use.
struct Variant {
  Stepping stepping = Stepping::adaptive;
  Integrator integrator = Integrator::rk4;
  /// The field may have invalid values, and lines end exactly where they meet a cell with any.
  bool masked = false;
  /// Instead, a line that touches such a cell just says so, and is to be traced again.
  bool guarded = false;
  /// Steps stay within one cell.
  bool cellwise = false;
  /// Lines end when they close.
  bool loops = false;
  /// Each point has its length and time.
  bool measured = false;
  /// Each point has its mark, at which attributes are sampled.
  bool marked = false;
  bool ends_only = false;
  /// Every step is logged.
  bool explains = false;
  /// The vectors are in blocks.
  bool paged = false;
  /// The field is two snapshots, and lines are pathlines.
  bool unsteady = false;
  /// Both snapshots of a plane are held as one cell, whose third axis is time.
  bool time_as_z = false;
  /// Lines end after a time.
  bool timed = false;
  /// The field is smooth, so adaptive steps span several cells and give several points each.
  bool spans = false;
  /// Lines stop at spheres, stop at thresholds, and keep only their crossings of a section.
  bool stops = false;
  bool watches = false;
  bool section = false;

  /// Some lines of this variant end early, to be traced again cell by cell.
  bool retraces() const {
    return masked || guarded || (stepping == Stepping::adaptive && !cellwise);
  }
  bool looks_within_cells() const { return stops || watches || section; }
  /// Lines have just their two ends, which need no chunks. As KEEPS_TIPS in the kernel.
  bool keeps_tips() const { return ends_only && !(unsteady && marked); }
  /// As Round::parts.
  std::uint32_t parts() const { return 1U + (measured ? 1U : 0U) + (marked ? 1U : 0U); }

  auto operator<=>(const Variant&) const = default;
};

template <class T>
using In = Buffer<const T>;

/// Gives a program, which it may have to build first.
using ProgramSource = std::function<Program()>;

/// A kernel that is verified on first use, since that takes a cold driver a third of a second.
template <class... Args>
class LazyKernel {
 public:
  LazyKernel(ProgramSource program, const char* name) : program_(std::move(program)), name_(name) {}
  LazyKernel(const Program& program, const char* name)
      : LazyKernel(ProgramSource([program] { return program; }), name) {}

  template <class... Given>
  void operator()(const Given&... given) {
    if (!kernel_) kernel_.emplace(program_(), name_);
    (*kernel_)(given...);
  }

 private:
  ProgramSource program_;
  const char* name_;
  std::optional<Kernel<Args...>> kernel_;
};

/// The kernels before and after the tracing, which are the same for every variant.
struct HelperKernels {
  /// A driver may compile all of a program's kernels at once, so those that most jobs lack are
  /// apart.
  struct Sources {
    ProgramSource usual, options, waiting, gather;
  };

  explicit HelperKernels(const Sources& sources);

  LazyKernel<Batch, In<Place>, Buffer<std::uint32_t>, Buffer<std::uint32_t>> bin_seeds;
  LazyKernel<Batch, In<Place>, In<std::uint64_t>, In<std::uint32_t>, Buffer<ParkedLine>>
      start_lines;
  LazyKernel<std::uint32_t, std::uint32_t, In<std::uint32_t>, Buffer<std::uint64_t>> sum_runs;
  LazyKernel<std::uint32_t, std::uint32_t, std::uint64_t, In<std::uint32_t>, In<std::uint64_t>,
             Buffer<std::uint64_t>>
      scan_runs;
  LazyKernel<Batch, In<LineEnd>, Buffer<LineSummary>, Buffer<std::uint32_t>, Buffer<std::uint32_t>>
      summarize_lines;
  LazyKernel<Round, In<float>, In<Chunk>, In<std::uint64_t>, In<LineSummary>, Buffer<float>>
      pack_chunks;
  LazyKernel<Batch, std::uint32_t, std::uint32_t, In<float>, In<LineEnd>, In<std::uint64_t>,
             Buffer<float>>
      pack_tips;
  LazyKernel<Round, In<LineEnd>, Buffer<Chunk>> drop_chunks;
  LazyKernel<std::uint32_t, std::uint32_t, std::uint32_t, In<ParkedLine>, In<Needs>,
             In<std::int32_t>, Buffer<std::uint32_t>, Buffer<std::uint32_t>, Buffer<ParkedLine>,
             Buffer<ParkedLine>, Buffer<Needs>>
      wake_lines;
  LazyKernel<std::uint64_t, std::uint32_t, float2, In<float>, Buffer<float>> convert_measure;
  LazyKernel<Round, In<Chunk>, Buffer<std::uint32_t>> count_chunks;
  LazyKernel<Round, In<float>, In<std::uint64_t>, Buffer<float>> gather_chunks;
  LazyKernel<std::uint64_t, std::uint32_t, std::uint32_t, In<float>, In<float>, In<float>,
             Buffer<float>>
      blend_snapshots;
};

}  // namespace clabi::detail
