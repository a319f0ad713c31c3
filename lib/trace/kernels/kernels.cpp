#include "trace/kernels/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "field/quantities.hpp"
#include "support/text.hpp"
#include "trace_sources.hpp"

namespace clabi::detail {
namespace {

template <class Value>
std::string define(std::string_view name, Value value) {
  return fmt::format("#define {} {}\n", name, static_cast<long>(value));
}

std::string common_source(const Device& device, const Schedule& schedule) {
  std::string text = define("HAS_FMA", device.info().has_fma) + define("LANES", schedule.lanes) +
                     define("BUNDLES", schedule.bundles) + define("TILE", Schedule::tile) +
                     define("GROUP_SIZE", schedule.helper_group) +
                     define("COPIED_FIELD", schedule.copies_field()) +
                     define("TIP_FLOATS", tip_floats) + define("GATES", gates_per_half) +
                     define("MOST_NEEDS", most_needs);
  std::string names;
  for (auto code = Reason::left_domain; code <= Reason::too_close;
       code = Reason(static_cast<int>(code) + 1)) {
    std::string macro(to_string(code));
    names += fmt::format(", \"{}\"", macro);
    std::ranges::transform(macro, macro.begin(),
                           [](char c) { return c == '_' ? c : static_cast<char>(c - 'a' + 'A'); });
    text += define(macro, code);
  }
  text += "#define REASON_NAMES \"\"" + names + "\n";
  return text + trace_sources::lanes + trace_sources::chunks + trace_sources::blocks;
}

std::string generate_source(const Device& device, const Schedule& schedule,
                            const Variant& variant) {
  using namespace trace_sources;
  const std::string switches =
      define("FIXED_LENGTH", Stepping::fixed_length) + define("ADAPTIVE", Stepping::adaptive) +
      define("FIXED_TIME", Stepping::fixed_time) + define("STEPPING", variant.stepping) +
      define("EULER", Integrator::euler) + define("RK2", Integrator::rk2) +
      define("RK4", Integrator::rk4) + define("RK45", Integrator::rk45) +
      define("INTEGRATOR", variant.integrator) + define("ISOTROPIC", variant.isotropic) +
      define("RECTILINEAR", variant.rectilinear) + define("HAS_ROWS", variant.has_rows) +
      define("PERIODIC", variant.periodic) + define("MASKED", variant.masked) +
      define("CELLWISE", variant.cellwise) + define("LOOPS", variant.loops) +
      define("MEASURED", variant.measured) + define("ENDS_ONLY", variant.ends_only) +
      define("EXPLAINS", variant.explains) + define("GUARDED", variant.guarded) +
      define("PAGED", variant.paged);
  return (variant.explains ? "#include <clabi/log.cl>\n" : "") + switches +
         common_source(device, schedule) + frame + cell + sampler + integrators + step + curve +
         faces + loops + line + landing + bundle + trace_sources::pause + record + explain +
         generate;
}

/// The plainest kernel fits 72 registers without spilling, and a seventh warp hides more latency.
std::string flags_for(const Device& device, const Variant& variant) {
  const Variant plain{.stepping = Stepping::fixed_length, .ends_only = variant.ends_only};
  return variant == plain && contains(device.info().platform, "NVIDIA") ? "-cl-nv-maxrregcount=72"
                                                                        : "";
}

Program helper_program(const Device& device, const Schedule& schedule) {
  using namespace trace_sources;
  return {device,
          common_source(device, schedule) + start + waiting + scan + pack,
          {.structs = structs<Needs, Batch, Round, ParkedLine, Chunk, LineEnd, LineSummary>()}};
}

Program attribute_program(const Device& device, const Schedule& schedule) {
  return {device,
          define("SPEED", Quantity::speed) + define("VELOCITY", Quantity::velocity) +
              common_source(device, schedule) + trace_sources::attributes,
          {.structs = structs<Round, Lattice, Conversion>()}};
}

}  // namespace

GenerateKernel build_generate_kernel(const Device& device, const Schedule& schedule,
                                     const Variant& variant) {
  return {device,
          generate_source(device, schedule, variant),
          "generateStreamlines",
          {.flags = flags_for(device, variant)}};
}

HelperKernels::HelperKernels(const Device& device, const Schedule& schedule)
    : program(helper_program(device, schedule)),
      bin_seeds(program, "binSeeds"),
      start_lines(program, "startLines"),
      sum_runs(program, "sumRuns"),
      scan_runs(program, "scanRuns"),
      summarize_lines(program, "summarizeLines"),
      pack_chunks(program, "packChunks"),
      pack_tips(program, "packTips"),
      drop_chunks(program, "dropChunks"),
      wake_lines(program, "wakeLines") {}

AttributeKernels::AttributeKernels(const Device& device, const Schedule& schedule)
    : program(attribute_program(device, schedule)),
      derive_from_vectors(program, "deriveFromVectors"),
      sample_array(program, "sampleArray"),
      convert_measure(program, "convertMeasure") {}

}  // namespace clabi::detail
