// Makes a kernel from a program, and verifies that its arguments arrive intact.

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/launch/guards.hpp"
#include "compute/launch/kernel_state.hpp"
#include "compute/program/program_state.hpp"
#include "compute/quirks.hpp"
#include "compute/source/rewrite.hpp"
#include "compute/verify/enums.hpp"
#include "compute/verify/images.hpp"
#include "compute/verify/verify.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

ProgramOptions with_structs_of(const std::vector<Parameter>& parameters, ProgramOptions options) {
  for (const Parameter& parameter : parameters) options.structs.push_back(*parameter.layout);
  return options;
}

void require_declarations(const ProgramState& program, const Signature& signature) {
  for (const Parameter& parameter : signature.host) {
    const Layout& layout = innermost_element(*parameter.layout);
    require_support(program.device().info(), layout);
    if (layout.kind != Layout::Kind::structure || program.declarations().contains(layout)) continue;
    throw InputError(
        fmt::format("kernel {0} takes {1}, which its Program does not know; add it to the "
                    "options: {{.structs = clabi::structs<{1}>()}}",
                    signature.kernel, layout.qualified_name));
  }
}

/// Fills in the parameters as the user wrote them, and returns the routes that the program gave.
std::vector<Route> read_declared(const ProgramState& program, Signature& signature) {
  std::vector<Route> routes(signature.host.size());
  const auto found = program.built().signatures.find(signature.kernel);
  if (found != program.built().signatures.end()) signature.device = found->second;
  if (signature.device.empty() && !routes.empty() && contains(program.text(), routed_prefix)) {
    throw LayoutError(
        failure("cannot_repair",
                "a struct in this program has to go through a buffer, but {} does not describe the "
                "parameters of kernel {}; take the struct as a Buffer<const T>",
                program.device().description(), signature.kernel));
  }
  for (std::size_t i = 0; i < signature.device.size(); ++i) {
    DeclaredParameter& declared = signature.device[i];
    if (!declared.name.starts_with(routed_prefix)) continue;
    declared = {declared.name.substr(routed_prefix.size()),
                declared.type.substr(0, declared.type.rfind('*')), "private"};
    routes[i] = {true, program.reason_for_route(signature.kernel, declared.name)};
  }
  return routes;
}

/// Rebuilds the kernel if it needs routes that its program did not foresee.
void apply_routes(KernelState& state, const std::vector<Route>& foreseen) {
  const Signature& signature = state.signature;
  RoutedParameters names;
  std::string needs;
  for (std::size_t i = 0; i < foreseen.size(); ++i) {
    if (!state.routes[i].through_buffer || foreseen[i].through_buffer) continue;
    names.emplace(signature.device.empty() ? "" : signature.device[i].name,
                  signature.host[i].layout);
    needs += fmt::format("\n  {}: {}", signature.describe(i), state.routes[i].reason);
  }
  if (names.empty()) return;
  const ProgramState& program = *Access::state(state.program);
  if (const auto text = with_routed_parameters(state.text, signature.kernel, names)) {
    const Built built = build_or_load(program.device(), program.complete(*text));
    const auto& declared = built.signatures.at(signature.kernel);
    // The edit may have hit a definition that the preprocessor leaves out.
    const auto unchanged = [&](const DeclaredParameter& each) { return names.contains(each.name); };
    if (std::ranges::none_of(declared, unchanged)) {
      state.text = *text;
      state.kernel = make_kernel(built.program, signature.kernel);
      return;
    }
  }
  throw LayoutError(failure(
      "cannot_repair",
      "on {}, these cannot go by value:{}\nclabi would send them through a buffer, but cannot "
      "rewrite the kernel: it or they come from a macro or an #include, another kernel calls it, "
      "or it uses a packed struct as a whole. Spell the signature out, or take a Buffer<const T>",
      program.device().description(), needs));
}

}  // namespace

KernelState::KernelState(const Program& owner, const std::string& name,
                         std::vector<Parameter> parameters)
    : program(owner),
      default_queue(Queue::default_for(owner.device())),
      signature{name, std::move(parameters), {}},
      is_checked(is_checking()) {
  const ProgramState& source = *Access::state(program);
  text = source.text();
  kernel = make_kernel(source.built().program, name);
  if (const std::size_t count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
      count != signature.host.size()) {
    throw LayoutError(failure("signature_mismatch",
                              "kernel {} has {} parameters in OpenCL C and {} in C++", name, count,
                              signature.host.size()));
  }
  require_declarations(source, signature);
  const std::vector<Route> foreseen = read_declared(source, signature);
  check_signature(source, signature);
  check_image_functions(source, signature);
  routes = verified_routes(source, signature, foreseen);
  check_enums(source, signature);
  apply_routes(*this, foreseen);

  const cl::Device& device = Access::state(program.device())->device;
  limits = {program.device().info().max_group_extent,
            kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
            kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)};
  if (needs(program.device().info(), Remedy::trust_device_group_limit)) {
    limits.items = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
  }
  local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
}

KernelCore::KernelCore(const Program& program, const std::string& name,
                       std::vector<Parameter> parameters)
    : state_(std::make_shared<KernelState>(program, name, std::move(parameters))) {}

KernelCore::KernelCore(const Device& device, std::string source, const std::string& name,
                       const std::vector<Parameter>& parameters, ProgramOptions options)
    : KernelCore(
          Program(device, std::move(source), with_structs_of(parameters, std::move(options))), name,
          parameters) {}

cl_kernel KernelCore::handle() const { return state_->kernel(); }

Route KernelCore::route(std::size_t index) const {
  if (index >= state_->routes.size()) {
    throw InputError(fmt::format("kernel {} has {} arguments, and none at index {}",
                                 state_->signature.kernel, state_->routes.size(), index));
  }
  return state_->routes[index];
}

}  // namespace clabi::detail
