#include "trace/kernels/programs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cl_batch.hpp"
#include "cl_line.hpp"
#include "cl_math.hpp"
#include "cl_round.hpp"
#include "cl_trace.hpp"
#include "field/quantities.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

template <class Value>
std::string define(std::string_view name, Value value) {
  return fmt::format("#define {} {}\n", name, static_cast<long>(value));
}

std::string reason_macros() {
  std::string text;
  std::string names;
  for (auto code = Reason::left_domain; code <= Reason::too_close;
       code = Reason(static_cast<int>(code) + 1)) {
    std::string macro(to_string(code));
    names += fmt::format(", \"{}\"", macro);
    std::ranges::transform(macro, macro.begin(),
                           [](char c) { return c == '_' ? c : static_cast<char>(c - 'a' + 'A'); });
    text += define(macro, code);
  }
  return text + "#define REASON_NAMES \"\"" + names + "\n";
}

/// Every program begins with this. `lanes` is the schedule's, or 1 for work that has no lines.
std::string preamble(const Device& device, const Schedule& schedule, std::size_t lanes) {
  return define("HAS_FMA", device.info().has_fma) + define("LANES", lanes) +
         define("BUNDLES", schedule.bundles) + define("TILE", Schedule::tile) +
         define("GROUP_SIZE", schedule.helper_group) +
         define("COPIED_FIELD", schedule.copies_field()) + define("GATES", gates_per_half) +
         define("MOST_NEEDS", most_needs) + define("ABSENT", absent_block) + reason_macros() +
         cl_math::lanes;
}

std::string variant_switches(const Variant& variant) {
  return define("FIXED_LENGTH", Stepping::fixed_length) + define("ADAPTIVE", Stepping::adaptive) +
         define("FIXED_TIME", Stepping::fixed_time) + define("STEPPING", variant.stepping) +
         define("EULER", Integrator::euler) + define("RK2", Integrator::rk2) +
         define("RK4", Integrator::rk4) + define("RK45", Integrator::rk45) +
         define("INTEGRATOR", variant.integrator) + define("MASKED", variant.masked) +
         define("GUARDED", variant.guarded) + define("CELLWISE", variant.cellwise) +
         define("LOOPS", variant.loops) + define("MEASURED", variant.measured) +
         define("MARKED", variant.marked) + define("ENDS_ONLY", variant.ends_only) +
         define("EXPLAINS", variant.explains) + define("PAGED", variant.paged);
}

/// Gives the geometry's side of the seam, and then the contract that it must meet.
std::string geometry_source(const GeometrySources& geometry, const Variant& variant) {
  std::string text = variant_switches(variant);
  for (const auto& [name, value] : geometry.switches) text += define(name, value);
  text += std::string(cl_math::approach) + cl_math::matrix;
  for (const char* file : geometry.files) text += file;
  return text + cl_trace::geometry;
}

}  // namespace

HelperKernels& Programs::helpers(const char* sort_source) {
  if (const auto found = helpers_.find(sort_source); found != helpers_.end()) return found->second;
  const Device& device = queue_.device();
  const Program program(
      device,
      preamble(device, schedule_, schedule_.lanes) + cl_math::morton + sort_source +
          cl_round::chunks + cl_batch::start + cl_batch::waiting + cl_batch::scan + cl_batch::pack,
      {.structs = structs<Needs, Batch, Round, ParkedLine, Chunk, LineEnd, LineSummary>()});
  return helpers_.emplace(sort_source, program).first->second;
}

std::string Programs::tracing_source(const GeometrySources& geometry,
                                     const Variant& variant) const {
  return (variant.explains ? "#include <clabi/log.cl>\n" : "") +
         preamble(queue_.device(), schedule_, schedule_.lanes) +
         geometry_source(geometry, variant) + cl_round::chunks + cl_line::limits +
         cl_line::integrators + cl_line::step + cl_line::curve + cl_line::faces +
         cl_math::exponential + cl_line::stiff + cl_line::loops + cl_line::traps + cl_line::line +
         cl_line::landing + cl_round::bundle + cl_round::loading + cl_round::pause +
         cl_round::record + cl_round::explain +
         (variant.cellwise ? cl_round::within_cells : cl_round::across_cells) + cl_round::round +
         geometry.kernels;
}

std::string Programs::tracing_flags(const GeometrySources& geometry, const Variant& variant) const {
  // The plainest kernel fits 72 registers without spilling, and a seventh warp hides more latency.
  const Variant plain{.stepping = Stepping::fixed_length, .ends_only = variant.ends_only};
  const bool is_nvidia = contains(queue_.device().info().platform, "NVIDIA");
  return is_nvidia && geometry.is_light && variant == plain ? "-cl-nv-maxrregcount=72" : "";
}

std::string Programs::attribute_source(const GeometrySources& geometry,
                                       const Variant& variant) const {
  return define("SPEED", Quantity::speed) + define("VELOCITY", Quantity::velocity) +
         preamble(queue_.device(), schedule_, 1) + geometry_source(geometry, variant) +
         cl_batch::attributes + geometry.kernels;
}

}  // namespace clabi::detail
