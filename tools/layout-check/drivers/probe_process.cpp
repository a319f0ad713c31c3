#include "layout-check/drivers/probe_process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "clabi/error.hpp"
#include "compute/status.hpp"
#include "compute/verify/probe.hpp"
#include "layout-check/drivers/echo.hpp"
#include "layout-check/drivers/shapes.hpp"
#include "layout-check/messages.hpp"
#include "layout/leaves.hpp"
#include "support/platform/process.hpp"
#include "support/platform/program/child.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using detail::Parameter;
using Job = ProbeRequest::Job;

ProbeAnswer list_devices(const std::string& selector) {
  const std::vector<Device> all = Device::all();
  const std::vector<Device> chosen = Device::matching(selector);
  ProbeAnswer answer;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (std::ranges::count(chosen, all[i].id(), &Device::id) == 0) continue;
    answer.devices.push_back({i, all[i].description(), all[i].info().has_double});
  }
  return answer;
}

detail::Probe make_probe(const Device& device, const ProbeRequest& request) {
  std::vector<detail::ProbeParameter> parameters;
  for (const ProbedParameter& each : request.parameters) {
    const auto kind = each.space == Space::value      ? Parameter::Kind::value
                      : each.space == Space::constant ? Parameter::Kind::constant
                                                      : Parameter::Kind::buffer;
    parameters.push_back({kind, each.type, each.layout});
  }
  return {device, {request.source, request.flags}, std::move(parameters)};
}

ProbeAnswer send(const detail::Probe& probe) {
  std::vector<std::string> faults;
  for (const auto& fault : probe.send()) {
    if (fault) faults.push_back(*fault);
  }
  if (faults.empty()) return {};
  const bool refused = detail::contains(faults.front(), "refuses");
  return {refused ? Outcome::refused : Outcome::wrong_values,
          fmt::to_string(fmt::join(faults, "; "))};
}

/// Sends a shape as a program without clabi would.
ProbeAnswer send_plainly(const Device& device, const Shape& shape) {
  const auto is_double = [](const Layout& part) { return part.scalar == Scalar::f64; };
  for (const Layout& layout : shape.arguments) {
    if (!device.info().has_double && detail::holds(layout, is_double)) {
      return {Outcome::unsupported, "the device has no double"};
    }
  }
  const Echo echo(shape.arguments);
  const cl::Program program = detail::build(device, {plain_declarations() + echo.source(), ""});
  cl::Kernel kernel = detail::make_kernel(program, Echo::kernel_name);
  cl_uint index = 0;
  for (const Layout& layout : shape.arguments) {
    const cl_int status = kernel.setArg(index, layout.size, echo.bytes(index));
    if (status != CL_SUCCESS) {
      return {Outcome::refused, fmt::format("the driver refuses the {} bytes of {} with status {}",
                                            layout.size, layout.name, status)};
    }
    ++index;
  }
  const Buffer<std::uint64_t> report(device, std::vector<std::uint64_t>(echo.report_size()));
  cl_mem handle = report.handle();
  detail::check(kernel.setArg(index, sizeof(cl_mem), &handle), "pass a probe its report");
  const std::size_t one = 1;
  detail::check(clEnqueueNDRangeKernel(Queue::default_for(device).handle(), kernel(), 1, nullptr,
                                       &one, &one, 0, nullptr, nullptr),
                "launch a probe");
  return echo.judge(report.read());
}

ProbeAnswer send_through_clabi(const Device& device, const Shape& shape) {
  using Report = detail::Passing<Buffer<std::uint64_t>>;
  const Echo echo(shape.arguments);
  std::vector<Parameter> parameters;
  std::vector<detail::Argument> arguments;
  for (const Layout& layout : shape.arguments) {
    arguments.push_back({.value = echo.bytes(parameters.size())});
    parameters.push_back({Parameter::Kind::value, &layout});
  }
  parameters.push_back(Report::parameter());
  const detail::KernelCore kernel(device, echo.source(), Echo::kernel_name, parameters, {});
  const Buffer<std::uint64_t> report(device, std::vector<std::uint64_t>(echo.report_size()));
  arguments.push_back(Report::argument(report));
  kernel.launch(nullptr, Range{1}, arguments);

  ProbeAnswer answer = echo.judge(report.read());
  for (std::size_t i = 0; answer.outcome == Outcome::intact && i < shape.arguments.size(); ++i) {
    const Route route = kernel.route(i);
    if (route.through_buffer) answer = {Outcome::rerouted, route.reason};
  }
  return answer;
}

ProbeAnswer work(const ProbeRequest& request) {
  if (request.job == Job::list_devices) return list_devices(request.subject);
  const Device device = Device::all().at(request.device);
  switch (request.job) {
    case Job::measure: return {.measured = make_probe(device, request).measure()};
    case Job::send: return send(make_probe(device, request));
    case Job::plain_shape: return send_plainly(device, find_shape(request.subject));
    default: return send_through_clabi(device, find_shape(request.subject));
  }
}

ProbeAnswer answer(const ProbeRequest& request) {
  try {
    return work(request);
  } catch (const BuildError& error) {
    return {Outcome::build_failed, error.what()};
  } catch (const LayoutError& error) {
    return {Outcome::unsupported, error.what()};
  } catch (const std::exception& error) {
    return {Outcome::failed, error.what()};
  }
}

}  // namespace

void serve_probe() {
  // Caches are off: the driver must really be asked, and some drivers' caches miss a change in an
  // included file.
  detail::set_variable("CLABI_CACHE_DIR", "");
  detail::set_variable("CUDA_CACHE_DISABLE", "1");
  detail::set_variable("MESA_SHADER_CACHE_DISABLE", "true");
  answer_parent([](const std::string& text) { return encode(answer(decode<ProbeRequest>(text))); });
}

}  // namespace clabi::tools
