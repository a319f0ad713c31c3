// Everything that clabi knows about particular drivers. A fault belongs here if the twin kernel
// cannot safely find it: a crash, a hang, or one that depends on how a kernel uses its argument.

#include "compute/quirks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>

#include "layout/declarations.hpp"
#include "layout/leaves.hpp"
#include "layout/scalars.hpp"
#include "support/arithmetic.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

struct Quirk {
  /// Part of the platform's name.
  std::string_view platform;
  Remedy remedy;
  /// Tests the struct, and everything inside it.
  bool (*affects)(const Layout&);
  std::string_view fault;
  /// The first major version of the driver that was seen to be free of the fault.
  int sound_from = INT_MAX;

  bool applies_to(const DeviceInfo& device) const {
    const std::string_view version = device.driver_version;
    return contains(device.platform, platform) &&
           parse_integer<int>(version.substr(0, version.find('.'))).value_or(0) < sound_from;
  }
};

bool is_array(const Layout& layout) { return layout.kind == Layout::Kind::array; }

bool is_over_aligned(const Layout& layout) { return layout.alignment > 16; }

/// Whether a member with a number of 32 or 64 bits may lie off a multiple of 4 bytes.
bool has_number_off_word(const Layout& layout) {
  const auto is_wide = [](const Layout& part) {
    return part.members.empty() && scalar_size(part.scalar) >= 4;
  };
  return std::ranges::any_of(layout.members, [&](const Member& member) {
    return (layout.alignment < 4 || member.offset % 4 != 0) && holds(member.layout, is_wide);
  });
}

/// Whether packing or `alignas` decides if the struct is aligned to 16 bytes.
bool has_artificial_alignment(const Layout& layout) {
  const bool has_wide_vector = holds(
      layout, [](const Layout& part) { return part.members.empty() && part.alignment >= 16; });
  return has_wide_vector ? holds(layout, needs_packing) || layout.alignment < 16
                         : layout.alignment >= 16;
}

constexpr auto quirks = std::to_array<Quirk>({
    {"rusticl", Remedy::pass_through_buffer, is_array,
     "rusticl crashes when a kernel indexes an array in a by-value struct", 25},
    {"rusticl", Remedy::pass_through_buffer, needs_packing,
     "rusticl delivers wrong values for a packed struct by value"},
    {"rusticl", Remedy::declare_tail_padding, nullptr,
     "it leaves the padding after the last member out of a struct's size", 25},
    {"Portable Computing Language", Remedy::pass_through_buffer, is_over_aligned,
     "PoCL 3 can crash on a by-value struct that is aligned to more than 16 bytes", 7},
    {"Portable Computing Language", Remedy::keep_off_uneven_stack, has_artificial_alignment,
     "PoCL 3 and 5 can misplace a by-value struct whose alignment is not that of its members", 7},
    {"Oclgrind", Remedy::build_from_source, nullptr, "its reports quote the source"},
    {"NVIDIA", Remedy::assemble_unoptimised, has_number_off_word,
     "its optimising assembler can garble a number that it loads in pieces"},
    {"NVIDIA", Remedy::spell_triples_as_bytes, nullptr,
     "it leaves the fourth lane of a 3-vector out of constant data, and so shifts what follows"},
    {"NVIDIA", Remedy::trust_device_group_limit, nullptr,
     "it reports 256 as every kernel's largest group"},
    {"NVIDIA", Remedy::retry_without_argument_info, nullptr,
     "with that, its assembler fails on a kernel with no parameters"},
});

/// Room for the parameters that clabi adds: the twin's report, or two that describe a ragged range.
constexpr std::size_t reserved_bytes = 48;

std::size_t argument_bytes(const std::vector<const Layout*>& parameters,
                           const std::vector<Route>& routes) {
  std::size_t total = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const bool pointer = parameters[i] == nullptr || routes[i].through_buffer;
    total = pointer ? round_up(total, 8) + 8
                    : round_up(total, parameters[i]->alignment) + parameters[i]->size;
  }
  return total;
}

/// Whether the arguments before `index` may fill a CPU's stack to an odd multiple of 8 bytes.
/// Structs always go there, and other arguments when the registers run out.
bool may_leave_stack_uneven(const std::vector<const Layout*>& parameters,
                            const std::vector<Route>& routes, std::size_t index) {
  constexpr std::size_t registers = 6;
  if (index > registers) return true;
  for (std::size_t i = 0; i < index; ++i) {
    if (parameters[i] == nullptr || routes[i].through_buffer) continue;
    const std::size_t size = parameters[i]->size;
    const bool is_struct = parameters[i]->kind == Layout::Kind::structure;
    if (is_struct ? round_up(size, 8) % 16 != 0 : size > 16) return true;
  }
  return false;
}

}  // namespace

std::vector<Route> foreseen_routes(const DeviceInfo& device,
                                   const std::vector<const Layout*>& parameters) {
  std::vector<Route> routes(parameters.size());
  std::vector<std::size_t> structs;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i] == nullptr || parameters[i]->kind != Layout::Kind::structure) continue;
    for (const Quirk& quirk : quirks) {
      const bool routes_it = quirk.remedy == Remedy::pass_through_buffer ||
                             (quirk.remedy == Remedy::keep_off_uneven_stack &&
                              may_leave_stack_uneven(parameters, routes, i));
      if (routes_it && quirk.applies_to(device) && holds(*parameters[i], quirk.affects)) {
        routes[i] = {true, std::string(quirk.fault)};
      }
    }
    if (!routes[i].through_buffer) structs.push_back(i);
  }
  std::ranges::stable_sort(structs, std::greater{},
                           [&](std::size_t i) { return parameters[i]->size; });
  for (const std::size_t largest : structs) {
    const std::size_t total = argument_bytes(parameters, routes);
    if (total + reserved_bytes <= device.max_argument_size) break;
    routes[largest] = {
        true,
        fmt::format("the arguments take {} bytes, and the device's limit of {} "
                    "leaves room for {}",
                    total, device.max_argument_size, device.max_argument_size - reserved_bytes)};
  }
  return routes;
}

std::string with_needed_flags(std::string flags, const DeviceInfo& device,
                              const std::vector<Layout>& structs) {
  constexpr std::string_view level = "-cl-nv-opt-level";
  for (const Quirk& quirk : quirks) {
    if (quirk.remedy != Remedy::assemble_unoptimised || !quirk.applies_to(device)) continue;
    const auto is_affected = [&](const Layout& layout) { return holds(layout, quirk.affects); };
    if (!contains(flags, level) && std::ranges::any_of(structs, is_affected))
      flags += fmt::format(" {}=0", level);
  }
  return flags;
}

bool needs(const DeviceInfo& device, Remedy remedy) {
  return std::ranges::any_of(quirks, [&](const Quirk& quirk) {
    return quirk.remedy == remedy && quirk.applies_to(device);
  });
}

}  // namespace clabi::detail
