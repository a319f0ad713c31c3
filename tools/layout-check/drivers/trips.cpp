#include "layout-check/drivers/trips.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/layout/reflect.hpp"
#include "layout-check/drivers/probes.hpp"
#include "layout/leaves.hpp"

namespace clabi::tools {
namespace {

struct ArgumentList {
  std::vector<KernelParameter> parameters;
  std::string signature;
  std::vector<std::string> kernels;
};

const StructReport& struct_of(const KernelParameter& parameter,
                              const std::vector<StructReport>& structs) {
  return structs.at(static_cast<std::size_t>(parameter.record));
}

/// The probe's parameters for a kernel. Values keep their types and order, since a driver packs
/// them together. Any other parameter is a placeholder, left out if no struct goes by value.
ArgumentList list_of(const KernelSignature& kernel, const std::vector<StructReport>& structs) {
  const auto is_checked = [&](const KernelParameter& each) {
    return each.record >= 0 && !struct_of(each, structs).comparisons.empty();
  };
  const bool has_value = std::ranges::any_of(kernel.parameters, [&](auto& each) {
    return is_checked(each) && each.space == Space::value;
  });
  ArgumentList list{{}, "", {kernel.name}};
  std::vector<std::string> types;
  for (KernelParameter parameter : kernel.parameters) {
    const char* space = parameter.space == Space::constant ? "constant" : "global";
    std::string type = "*";
    if (is_checked(parameter)) {
      type = struct_of(parameter, structs).device.names.front();
      if (parameter.space != Space::value) type = fmt::format("{} {}*", space, type);
    } else if (parameter.space == Space::value && parameter.record < 0) {
      type = detail::describe_type(parameter.layout);
    } else {
      parameter = {"", Space::global, -1, detail::scalar_layout(Scalar::u32, false), ""};
    }
    if (!has_value && (parameter.record < 0 || std::ranges::count(types, type) > 0)) continue;
    types.push_back(type);
    list.parameters.push_back(parameter);
  }
  list.signature = fmt::to_string(fmt::join(types, ", "));
  return list;
}

std::vector<ArgumentList> distinct_lists(const std::vector<KernelSignature>& kernels,
                                         const std::vector<StructReport>& structs) {
  std::vector<ArgumentList> lists;
  for (const KernelSignature& kernel : kernels) {
    ArgumentList list = list_of(kernel, structs);
    const auto same = std::ranges::find(lists, list.signature, &ArgumentList::signature);
    if (same != lists.end()) {
      same->kernels.push_back(kernel.name);
    } else if (!list.parameters.empty()) {
      lists.push_back(std::move(list));
    }
  }
  return lists;
}

/// Why a struct makes no trip on a device, or empty. A trip would only repeat a known mismatch,
/// but a difference of sign moves no byte. The first comparison that lists the device is the one
/// for this machine.
std::string obstacle_to(const StructReport& report, std::size_t device) {
  const auto here = std::ranges::find_if(report.comparisons, [&](const Comparison& each) {
    return std::ranges::count(each.devices, device) > 0;
  });
  if (here == report.comparisons.end()) return report.device.names.front() + " was not measured";
  return here->agrees_but_for_sign ? "" : report.device.names.front() + " differs";
}

std::string fix_for(Outcome outcome, const ArgumentList& list) {
  if (outcome == Outcome::intact) return "";
  if (outcome == Outcome::timed_out) return "raise --timeout, or pass large structs in buffers";
  const bool by_value = std::ranges::any_of(
      list.parameters, [](auto& each) { return each.record >= 0 && each.space == Space::value; });
  if (!by_value) return "the layouts agree, so suspect the driver; try a newer one";
  const char* const buffer = "pass the struct in a buffer, or launch through clabi, which does so";
  if (outcome == Outcome::refused)
    return std::string("if the struct ends in padding, declare that as a last member; or ") +
           buffer;
  if (outcome != Outcome::crashed) return buffer;
  return std::string("copy the struct to a private variable before indexing its arrays, or ") +
         buffer;
}

}  // namespace

std::vector<Trip> make_trips(const std::vector<KernelSignature>& kernels,
                             const std::vector<StructReport>& structs,
                             const std::vector<DeviceProber>& probers) {
  const std::vector<ArgumentList> lists = distinct_lists(kernels, structs);
  std::vector<Trip> trips(lists.size() * probers.size());
  for_each_at_once(trips.size(), [&](std::size_t i) {
    const ArgumentList& list = lists[i / probers.size()];
    const DeviceProber& prober = probers[i % probers.size()];
    Trip& trip = trips[i];
    trip = {list.kernels, list.signature, prober.device().index, Outcome::not_run, "", ""};
    for (const KernelParameter& parameter : list.parameters) {
      if (parameter.record >= 0)
        trip.detail = obstacle_to(struct_of(parameter, structs), trip.device);
      if (!trip.detail.empty()) return;
    }
    const ProbeAnswer answer = prober.send(list.parameters);
    trip.outcome = answer.outcome;
    trip.detail = answer.detail;
    trip.fix = fix_for(answer.outcome, list);
  });
  return trips;
}

}  // namespace clabi::tools
