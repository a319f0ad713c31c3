#include "trace/kernels/programs.hpp"

#include <array>

#include "cl_batch.hpp"
#include "cl_line.hpp"
#include "cl_math.hpp"
#include "cl_round.hpp"
#include "cl_trace.hpp"
#include "clabi/field/vector_field.hpp"
#include "field/lines/quantities.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Every program has these. `lanes` is the schedule's, or 1 for work that has no lines.
ProgramOptions shared_options(const Device& device, const Schedule& schedule, std::size_t lanes) {
  // The kernels paste some of these into the names of types, so they are plain ints.
  const auto as_int = [](std::size_t count) { return static_cast<int>(count); };
  return {.enums = enums<Reason, Stepping, Integrator, Quantity, Coordinates>(),
          .constants = {{"HAS_FMA", device.info().has_fma},
                        {"LANES", as_int(lanes)},
                        {"BUNDLES", as_int(schedule.bundles)},
                        {"TILE", as_int(Schedule::tile)},
                        {"GROUP_SIZE", as_int(schedule.helper_group)},
                        {"COPIED_FIELD", schedule.copies_field()},
                        {"GATES", as_int(gates_per_half)},
                        {"MOST_SPHERES", as_int(most_spheres)},
                        {"MOST_NEEDS", as_int(most_needs)},
                        {"ABSENT", absent_block}}};
}

void add_switches(ProgramOptions& options, const GeometrySources& geometry,
                  const Variant& variant) {
  options.constants.insert(options.constants.end(), {{"STEPPING", variant.stepping},
                                                     {"INTEGRATOR", variant.integrator},
                                                     {"MASKED", variant.masked},
                                                     {"GUARDED", variant.guarded},
                                                     {"CELLWISE", variant.cellwise},
                                                     {"LOOPS", variant.loops},
                                                     {"MEASURED", variant.measured},
                                                     {"MARKED", variant.marked},
                                                     {"ENDS_ONLY", variant.ends_only},
                                                     {"EXPLAINS", variant.explains},
                                                     {"PAGED", variant.paged},
                                                     {"UNSTEADY", variant.unsteady},
                                                     {"TIME_AS_Z", variant.time_as_z},
                                                     {"TIMED", variant.timed},
                                                     {"SPANS", variant.spans},
                                                     {"SPAN_PER_TOLERANCE", span_per_tolerance},
                                                     {"STOPS", variant.stops},
                                                     {"WATCHES", variant.watches},
                                                     {"SECTION", variant.section}});
  for (const auto& [name, value] : geometry.switches) {
    options.constants.emplace_back(std::string(name), value);
  }
}

/// The name of each reason, by its value.
Definition reason_names() {
  std::array<std::array<char, 16>, 16> names{};
  for (const auto& [name, value] : layout_of<Reason>().enumerators) {
    name.copy(names.at(static_cast<std::size_t>(value)).data(), names[0].size() - 1);
  }
  return {"reasonNames", names};
}

/// The plainest kernel fits 72 of NVIDIA's registers, and a seventh warp then hides more latency.
/// The others spill in Intel's usual 128. Its GPUs that have no more ignore the request for 256.
const char* register_flags(const DeviceInfo& device, bool is_plainest) {
  if (device.type != DeviceType::gpu) return "";
  if (is_plainest) return contains(device.platform, "NVIDIA") ? "-cl-nv-maxrregcount=72" : "";
  return contains(device.platform, "Intel") ? "-cl-intel-256-GRF-per-thread" : "";
}

/// Gives the geometry's side of the seam, and then the contract that it must meet.
std::string geometry_source(const GeometrySources& geometry) {
  std::string text =
      std::string(cl_math::lanes) + cl_math::approach + cl_math::matrix + cl_math::moment;
  for (const char* file : geometry.files) text += file;
  return text + cl_trace::geometry;
}

}  // namespace

HelperKernels& Programs::helpers(const char* sort_source) {
  if (const auto found = helpers_.find(sort_source); found != helpers_.end()) return found->second;
  const Device& device = queue_.device();
  ProgramOptions options = shared_options(device, schedule_, schedule_.lanes);
  options.structs = structs<Needs, Batch, Round, ParkedLine, Chunk, LineEnd, LineSummary>();
  const auto built_once = [&](const std::string& kernels) -> ProgramSource {
    return [device, options, text = std::string(cl_math::lanes) + cl_round::chunks + kernels,
            kept = std::make_shared<std::optional<Program>>()] {
      return *kept ? **kept : kept->emplace(device, text, options);
    };
  };
  const std::string usual = std::string(cl_math::morton) + sort_source + cl_batch::start +
                            cl_batch::scan + cl_batch::pack;
  const HelperKernels::Sources sources{built_once(usual), built_once(cl_batch::options),
                                       built_once(cl_batch::waiting), built_once(cl_batch::gather)};
  return helpers_.emplace(sort_source, sources).first->second;
}

std::string Programs::tracing_source(const GeometrySources& geometry, const Variant& variant) {
  return (variant.explains ? "#include <clabi/log.cl>\n" : "") + geometry_source(geometry) +
         cl_round::chunks + cl_line::limits + cl_line::integrators + cl_line::step +
         cl_line::curve + cl_line::faces + cl_math::exponential + cl_line::stiff + cl_line::loops +
         cl_line::traps + cl_line::stops + cl_line::clock + cl_line::spans + cl_math::sum +
         cl_line::line + cl_line::landing + cl_round::bundle + cl_round::loading + cl_round::pause +
         cl_round::record + cl_round::finish + cl_round::explain +
         (variant.cellwise ? cl_round::within_cells : cl_round::across_cells) + cl_round::round +
         geometry.kernels;
}

ProgramOptions Programs::tracing_options(const GeometrySources& geometry,
                                         const Variant& variant) const {
  ProgramOptions options = shared_options(queue_.device(), schedule_, schedule_.lanes);
  options.structs = structs<ParkedTrap>();
  add_switches(options, geometry, variant);
  if (variant.explains) options.constants.push_back(reason_names());
  const Variant plain{.stepping = Stepping::fixed_length, .ends_only = variant.ends_only};
  options.flags = register_flags(queue_.device().info(), geometry.is_light && variant == plain);
  return options;
}

Program Programs::attribute_program(const GeometrySources& geometry, const Variant& variant,
                                    std::vector<Layout> declared) const {
  ProgramOptions options = shared_options(queue_.device(), schedule_, 1);
  options.structs = std::move(declared);
  add_switches(options, geometry, variant);
  return {queue_.device(), geometry_source(geometry) + cl_batch::attributes + geometry.kernels,
          std::move(options)};
}

}  // namespace clabi::detail
