#pragma once

#include <any>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "clabi/compute/log.hpp"
#include "clabi/trace/parameters.hpp"
#include "trace/kernels/kernels.hpp"

namespace clabi::detail {

class Geometry;

/// A geometry's share of a program.
struct GeometrySources {
  /// Each switch becomes a macro.
  std::vector<std::pair<std::string_view, int>> switches;
  /// These files meet the contract in geometry.cl, and come before it.
  std::vector<const char*> files;
  /// This file has the kernels, and comes last.
  const char* kernels = "";
  /// The geometry keeps so little for each line that a GPU's kernel can do with fewer registers.
  bool is_light = false;

  auto operator<=>(const GeometrySources&) const = default;
};

/// The arguments of a round that every geometry's kernel takes, and passes to traceRound().
struct RoundLaunch {
  Variant variant;
  GenerationParameters parameters;
  Units units;
  TimeLimits timing;
  Stops stops;
  Round round;
  const Buffer<Needs>& needs;
  const Buffer<ParkedLine>& live;
  const Buffer<ParkedLine>& survivors;
  const Buffer<ParkedLine>& arrivals;
  const Buffer<std::uint32_t>& counts;
  const Buffer<ParkedExtras>& extras;
  const Buffer<ParkedGate>& gates;
  const Buffer<float>& points;
  const Buffer<Chunk>& chunks;
  const Buffer<LineEnd>& ends;
  WorldInfo world;
  Log log;
  /// In unsteady flow lines head for this snapshot, which came from Geometry::with_values.
  Geometry* next = nullptr;
  std::span<const Threshold> thresholds{};
};

/// Puts the tracer's programs together from a geometry's files and the shared ones, and keeps them
/// when the field is replaced.
class Programs {
 public:
  Programs(Queue queue, const Schedule& schedule) : queue_(std::move(queue)), schedule_(schedule) {}

  HelperKernels& helpers(const char* sort_source);

  /// Queues the geometry's generateStreamlines, whose `own` parameters follow the first.
  template <class... Own>
  void launch_round(const GeometrySources& geometry, const RoundLaunch& r, const Own&... own) {
    using Tracing = Kernel<GenerationParameters, Own..., Units, TimeLimits, Stops, Round,
                           Buffer<Needs>, In<ParkedLine>, Buffer<ParkedLine>, Buffer<ParkedLine>,
                           Buffer<std::uint32_t>, Buffer<ParkedExtras>, Buffer<ParkedGate>,
                           Buffer<float>, Buffer<Chunk>, Buffer<LineEnd>, WorldInfo, Log>;
    const Tracing& kernel = kept<Tracing>(geometry, r.variant, [&] {
      return Tracing(queue_.device(), tracing_source(geometry, r.variant), "generateStreamlines",
                     tracing_options(geometry, r.variant));
    });
    kernel(queue_, schedule_.trace_range(r.round.lineCount), r.parameters, own..., r.units,
           r.timing, r.stops, r.round, r.needs, r.live, r.survivors, r.arrivals, r.counts, r.extras,
           r.gates, r.points, r.chunks, r.ends, r.world, r.log);
  }

  /// Gives the geometry's attribute kernels. `Kernels` is made from their program, in which the
  /// geometry's own `Structs` are declared.
  template <class Kernels, class... Structs>
  Kernels& attribute_kernels(const GeometrySources& geometry, bool is_paged) {
    const Variant variant{.cellwise = true, .paged = is_paged};
    return kept<Kernels>(geometry, variant, [&] {
      return Kernels(
          attribute_program(geometry, variant,
                            structs<GenerationParameters, Units, Place, Conversion, Structs...>()));
    });
  }

 private:
  template <class Built, class Build>
  Built& kept(const GeometrySources& geometry, const Variant& variant, const Build& build) {
    std::any& built = built_[{geometry, variant}];
    if (!built.has_value()) built = build();
    return std::any_cast<Built&>(built);
  }

  static std::string tracing_source(const GeometrySources& geometry, const Variant& variant);
  ProgramOptions tracing_options(const GeometrySources& geometry, const Variant& variant) const;
  Program attribute_program(const GeometrySources& geometry, const Variant& variant,
                            std::vector<Layout> declared) const;

  Queue queue_;
  Schedule schedule_;
  std::map<std::pair<GeometrySources, Variant>, std::any> built_;
  std::map<const char*, HelperKernels> helpers_;
};

}  // namespace clabi::detail
