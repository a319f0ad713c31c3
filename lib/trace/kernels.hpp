#pragma once

#include <compare>
#include <cstdint>

#include "clabi/compute/kernel.hpp"
#include "clabi/compute/log.hpp"
#include "clabi/field/streamlines.hpp"
#include "clabi/trace/parameters.hpp"
#include "trace/device_structs.hpp"
#include "trace/schedule.hpp"

namespace clabi::detail {

enum class Stepping { fixed_length, adaptive, fixed_time };

Stepping stepping_of(const GenerationParameters& parameters);

/// What the tracing kernel is compiled for, so that no line pays for a feature it does not use.
struct Variant {
  Stepping stepping = Stepping::adaptive;
  /// One spacing on all axes that lines can move on.
  bool isotropic = true;
  /// Every step is logged.
  bool explains = false;

  auto operator<=>(const Variant&) const = default;
};

template <class T>
using In = Buffer<const T>;

using GenerateKernel = Kernel<GenerationParameters, UniformGridInfo, FieldInfo, Round, In<float>,
                              In<ParkedLine>, Buffer<ParkedLine>, Buffer<std::uint32_t>,
                              Buffer<float>, Buffer<Chunk>, Buffer<LineEnd>, WorldInfo, Log>;

GenerateKernel build_generate_kernel(const Device& device, const Schedule& schedule,
                                     const Variant& variant);

/// The kernels before and after the tracing, which are the same for every variant.
struct HelperKernels {
  HelperKernels(const Device& device, const Schedule& schedule);

  Program program;
  Kernel<Batch, In<Place>, Buffer<std::uint32_t>, Buffer<std::uint32_t>> bin_seeds;
  Kernel<Batch, In<Place>, In<std::uint64_t>, In<std::uint32_t>, Buffer<ParkedLine>> start_lines;
  Kernel<std::uint32_t, std::uint32_t, In<std::uint32_t>, Buffer<std::uint64_t>> sum_runs;
  Kernel<std::uint32_t, std::uint32_t, std::uint64_t, In<std::uint32_t>, In<std::uint64_t>,
         Buffer<std::uint64_t>>
      scan_runs;
  Kernel<Batch, In<LineEnd>, Buffer<LineSummary>, Buffer<std::uint32_t>> summarize_lines;
  Kernel<Round, In<float>, In<Chunk>, In<std::uint64_t>, In<LineSummary>, Buffer<float>>
      pack_chunks;
};

}  // namespace clabi::detail
