#include "compute/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "clabi/error.hpp"
#include "compute/probe.hpp"
#include "compute/program_state.hpp"
#include "layout/compare.hpp"
#include "layout/leaves.hpp"

namespace clabi::detail {
namespace {

bool is_struct(const Parameter& parameter) {
  return innermost_element(*parameter.layout).kind == Layout::Kind::structure;
}

std::vector<ProbeParameter> probe_parameters(const ProgramState& program,
                                             const std::string& kernel_name,
                                             const std::vector<Parameter>& parameters) {
  std::vector<ProbeParameter> probed;
  for (const Parameter& parameter : parameters) {
    const Layout& layout = innermost_element(*parameter.layout);
    if (is_struct(parameter) && !program.declarations().contains(layout)) {
      throw InputError(fmt::format(
          "kernel {0} takes {1}, which its Program does not know; add it to the options: "
          "{{.structs = clabi::structs<{1}>()}}",
          kernel_name, layout.qualified_name));
    }
    probed.push_back({parameter.kind, program.declarations().type_name(layout), layout});
  }
  return probed;
}

}  // namespace

void require_support(const Device& device, const Layout& layout) {
  const DeviceInfo& info = device.info();
  if (info.little_endian != (std::endian::native == std::endian::little)) {
    throw LayoutError(fmt::format(
        "{} has another byte order than the host, so no number would arrive intact; choose "
        "another device",
        device.description()));
  }
  const auto is_double = [](const Layout& part) { return part.scalar == Scalar::f64; };
  if (info.has_double || !holds(layout, is_double)) return;
  const std::vector<Leaf> leaves = leaves_of(layout);
  const std::string& path = std::ranges::find(leaves, Scalar::f64, &Leaf::scalar)->path;
  throw LayoutError(fmt::format(
      "{}{}{} needs double precision, which {} lacks; use float or choose another device",
      describe_type(layout), path.empty() ? "" : ".", path, device.description()));
}

void verify_arguments(const ProgramState& program, const std::string& kernel_name,
                      const std::vector<Parameter>& parameters) {
  if (std::ranges::none_of(parameters, is_struct)) return;
  const std::vector<ProbeParameter> probed = probe_parameters(program, kernel_name, parameters);
  const auto fail = [&](const std::vector<std::string>& faults, std::string_view advice) {
    throw LayoutError(fmt::format(
        "the arguments of kernel {} would not arrive intact on {}:\n  {}\n{}", kernel_name,
        program.device().description(), fmt::join(faults, "\n  "), advice));
  };
  const Probe probe(program.device(), program.struct_source(), probed);

  std::vector<std::string> faults;
  const std::vector<Layout> measured = probe.measure();
  for (std::size_t i = 0; i < probed.size(); ++i) {
    std::ranges::copy(compare_twins(probed[i].layout, measured[i]), std::back_inserter(faults));
  }
  if (!faults.empty()) {
    fail(faults, program.is_hand_written()
                     ? "Correct the OpenCL declaration, or remove it and let clabi generate it."
                     : "Look for a build flag or macro that changes these types.");
  }
  for (const auto& fault : probe.send()) {
    if (fault) faults.push_back(*fault);
  }
  if (!faults.empty()) fail(faults, "The layouts agree, so the driver is at fault; use a buffer.");
}

}  // namespace clabi::detail
