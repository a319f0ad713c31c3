#include "compute/verify/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "clabi/error.hpp"
#include "compute/program/program_state.hpp"
#include "compute/quirks.hpp"
#include "compute/verify/probe.hpp"
#include "compute/verify/probe_source.hpp"
#include "layout/compare.hpp"
#include "layout/leaves.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

bool is_struct(const Parameter& parameter) {
  return innermost_element(*parameter.layout).kind == Layout::Kind::structure;
}

bool is_struct_by_value(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::value && is_struct(parameter);
}

/// The twin needs only the place that local memory, an image or a sampler takes in the list.
ProbeParameter probe_parameter(const ProgramState& program, const Signature& signature,
                               std::size_t index) {
  using enum Parameter::Kind;
  const Parameter& parameter = signature.host[index];
  const Layout& layout = innermost_element(*parameter.layout);
  if (parameter.kind != value && !is_struct(parameter)) {
    return {buffer, "uchar", scalar_layout(Scalar::u8)};
  }
  std::string type = program.declarations().type_name(layout);
  if (program.is_hand_written() && !signature.device.empty() &&
      element_type(signature.device[index]) != "void") {
    type = spelled_element_type(signature.device[index]);
  }
  return {parameter.kind == local ? buffer : parameter.kind, type, layout};
}

class Verifier {
 public:
  Verifier(const ProgramState& program, const Signature& signature, std::vector<Route> routes)
      : program_(program), signature_(signature), routes_(std::move(routes)) {}

  std::vector<ProbeParameter> parameters() const {
    std::vector<ProbeParameter> probed;
    for (std::size_t i = 0; i < routes_.size(); ++i) {
      probed.push_back(probe_parameter(program_, signature_, i));
      probed.back().routed = routes_[i].through_buffer;
    }
    return probed;
  }

  std::vector<Route> run() {
    const Probe first = make_probe();
    compare_layouts(first);
    std::vector<std::optional<std::string>> faults = first.send();
    while (std::ranges::any_of(faults, [](const auto& fault) { return fault.has_value(); })) {
      if (!route_around(faults)) {
        std::vector<std::string> lasting;
        for (std::size_t i = 0; i < faults.size(); ++i) {
          if (faults[i]) lasting.push_back(fmt::format("argument {}: {}", i + 1, *faults[i]));
        }
        fail(lasting,
             "The layouts agree and a buffer does no better, so the driver is at fault; "
             "update it or choose another device.");
      }
      faults = make_probe().send();
    }
    return routes_;
  }

 private:
  [[noreturn]] void fail(const std::vector<std::string>& faults, std::string_view advice) const {
    throw LayoutError(failure("layout_mismatch",
                              "the arguments of kernel {} would not arrive intact on {}:\n  {}\n{}",
                              signature_.kernel, program_.device().description(),
                              fmt::to_string(fmt::join(faults, "\n  ")), advice));
  }

  Probe make_probe() const {
    try {
      return {program_.device(), program_.struct_source(), parameters()};
    } catch (const BuildError& error) {
      if (!program_.is_hand_written()) throw;
      fail({error.what()},
           "The OpenCL declarations need each member of the C++ structs, by the same "
           "name and as the same kind of type.");
    }
  }

  void compare_layouts(const Probe& probe) const {
    const std::vector<ProbeParameter> probed = parameters();
    const std::vector<Layout> measured = probe.measure();
    std::vector<std::string> faults;
    for (std::size_t i = 0; i < probed.size(); ++i) {
      if (!is_struct(signature_.host[i])) continue;
      std::ranges::copy(compare_twins(probed[i].layout, measured[i]), std::back_inserter(faults));
    }
    if (faults.empty()) return;
    fail(faults, program_.is_hand_written()
                     ? "Correct the OpenCL declaration, or remove it and let clabi generate it."
                     : "Look for a build flag or macro that changes these types.");
  }

  /// Routes the first struct that was damaged. If none was, an earlier one has pushed its
  /// neighbours out of place, so it routes the first that is left. Returns whether there was one.
  bool route_around(const std::vector<std::optional<std::string>>& faults) {
    const auto any =
        std::ranges::find_if(faults, [](const auto& fault) { return fault.has_value(); });
    for (const bool must_be_damaged : {true, false}) {
      for (std::size_t i = 0; i < routes_.size(); ++i) {
        if (!is_struct_by_value(signature_.host[i]) || routes_[i].through_buffer) continue;
        if (must_be_damaged && !faults[i]) continue;
        routes_[i] = {true, "by value, " + faults[i].value_or(any->value_or(""))};
        return true;
      }
    }
    return false;
  }

  const ProgramState& program_;
  const Signature& signature_;
  std::vector<Route> routes_;
};

}  // namespace

void require_support(const DeviceInfo& info, const Layout& layout) {
  const auto device = [&] { return fmt::format("{} ({})", info.name, info.platform); };
  if (info.little_endian != (std::endian::native == std::endian::little)) {
    throw LayoutError(
        failure("byte_order",
                "{} has another byte order than the host, so no number would arrive intact; choose "
                "another device",
                device()));
  }
  const auto is_double = [](const Layout& part) { return part.scalar == Scalar::f64; };
  if (info.has_double || !holds(layout, is_double)) return;
  const std::vector<Leaf> leaves = leaves_of(layout);
  const std::string& path = std::ranges::find(leaves, Scalar::f64, &Leaf::scalar)->path;
  throw LayoutError(
      failure("no_double",
              "{}{}{} needs double precision, which {} lacks; use float or choose another device",
              describe_type(layout), path.empty() ? "" : ".", path, device()));
}

std::vector<Route> verified_routes(const ProgramState& program, const Signature& signature,
                                   std::vector<Route> routes) {
  if (std::ranges::none_of(signature.host, is_struct)) return routes;
  std::vector<const Layout*> values;
  std::vector<Layout> layouts;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Parameter& parameter = signature.host[i];
    const bool direct = parameter.kind == Parameter::Kind::value && !routes[i].through_buffer;
    values.push_back(direct ? parameter.layout : nullptr);
    layouts.push_back(*parameter.layout);
  }
  const std::vector<Route> foreseen = foreseen_routes(program.device().info(), values);
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if (foreseen[i].through_buffer) routes[i] = foreseen[i];
  }

  Verifier verifier(program, signature, routes);
  const DiskCache cache;
  auto key = cache_key("verdict", program.device(), program.struct_source());
  if (key)
    key->insert(key->end(), {twin_kernel(verifier.parameters()), opencl_declarations(layouts)});
  // A cached verdict holds each argument's reason for going through a buffer, or an empty text.
  auto reasons = key ? cache.find(*key) : std::nullopt;
  if (!reasons || reasons->size() != routes.size()) {
    reasons.emplace();
    for (const Route& route : verifier.run()) reasons->push_back(route.reason);
    if (key) cache.store(*key, *reasons);
  }
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if (!(*reasons)[i].empty()) routes[i] = {true, (*reasons)[i]};
  }
  return routes;
}

}  // namespace clabi::detail
