// Keeps built programs on disk. Drivers need not report the parameters of a binary's kernels, so
// those are kept too.

#include <algorithm>
#include <cstdlib>

#include "clabi/error.hpp"
#include "compute/program/build.hpp"
#include "compute/program/dump.hpp"
#include "compute/program/preprocessed.hpp"
#include "compute/quirks.hpp"
#include "compute/state.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t fields_per_parameter = 5;

std::string space_of(const cl::Kernel& kernel, cl_uint index, const std::string& type) {
  if (type.starts_with("image")) {
    const auto access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    if (access == CL_KERNEL_ARG_ACCESS_READ_WRITE) return "read_write";
    return access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only" : "read_only";
  }
  switch (kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index)) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return "global";
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return "constant";
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return "local";
    default: return "private";
  }
}

Built with_signatures(const cl::Program& program) {
  Built built{program, {}};
  // clCreateKernelsInProgram would hand out Oclgrind's failed kernels too, which crash when asked.
  const std::string names = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  for (const std::string_view name : split(names, ";")) {
    if (name.empty()) continue;
    const cl::Kernel kernel = make_kernel(program, std::string(name));
    auto& signature = built.signatures[std::string(name)];
    for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
      cl_int status = CL_SUCCESS;
      const std::string type(trimmed(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i, &status)));
      if (status != CL_SUCCESS) return {program, {}};
      const auto qualifiers = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(i);
      signature.push_back({std::string(trimmed(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i))), type,
                           space_of(kernel, i, type),
                           (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0});
    }
  }
  return built;
}

std::optional<DiskCache::Fields> to_fields(const Built& built) {
  const auto binaries = built.program.getInfo<CL_PROGRAM_BINARIES>();
  const auto binary =
      std::ranges::find_if(binaries, [](const auto& each) { return !each.empty(); });
  if (binary == binaries.end()) return std::nullopt;
  DiskCache::Fields fields{std::string(binary->begin(), binary->end())};
  for (const auto& [kernel, signature] : built.signatures) {
    for (const DeclaredParameter& each : signature) {
      fields.insert(fields.end(),
                    {kernel, each.name, each.type, each.space, each.is_const ? "const" : ""});
    }
  }
  return fields;
}

std::optional<Built> from_fields(const Device& device, const DiskCache::Fields& fields,
                                 const std::string& flags) {
  if (fields.size() % fields_per_parameter != 1) return std::nullopt;
  DeviceState& state = *Access::state(device);
  cl_int status = CL_SUCCESS;
  Built built{
      {state.context(), {state.device}, {{fields[0].begin(), fields[0].end()}}, nullptr, &status},
      {}};
  if (status != CL_SUCCESS || built.program.build({state.device}, flags.c_str()) != CL_SUCCESS) {
    return std::nullopt;
  }
  for (std::size_t i = 1; i < fields.size(); i += fields_per_parameter) {
    built.signatures[fields[i]].push_back(
        {fields[i + 1], fields[i + 2], fields[i + 3], !fields[i + 4].empty()});
  }
  return built;
}

}  // namespace

std::optional<DiskCache::Fields> cache_key(const char* kind, const Device& device,
                                           const Source& source) {
  const std::optional<std::string> text =
      reads_other_files(source) ? whole_text(device, source) : source.text;
  if (!text) return std::nullopt;
  const cl::Device& handle = Access::state(device)->device;
  DiskCache::Fields key{
      kind,
      CLABI_VERSION,
      device.description(),
      handle.getInfo<CL_DEVICE_VERSION>(),
      cl::Platform(handle.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_VERSION>(),
      handle.getInfo<CL_DEVICE_EXTENSIONS>(),
      source.flags,
      *text};
  // Drivers take more flags from these.
  for (const char* variable :
       {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
    const char* value = std::getenv(variable);
    key.emplace_back(value != nullptr ? value : "");
  }
  return key;
}

std::optional<std::string> try_build(const Device& device, const Source& source) {
  const DiskCache cache;
  const auto key = cache_key("kernel names", device, source);
  if (const auto kept = key ? cache.find(*key) : std::nullopt; kept && kept->size() == 1)
    return kept->front();
  try {
    std::string names = build(device, source).getInfo<CL_PROGRAM_KERNEL_NAMES>();
    if (key) cache.store(*key, {names});
    return names;
  } catch (const BuildError&) {
    return std::nullopt;
  }
}

Built build_or_load(const Device& device, const Source& source) {
  dump_if_asked(source);
  const Source described{source.text, "-cl-kernel-arg-info " + source.flags};
  const auto key = needs(device.info(), Remedy::build_from_source)
                       ? std::nullopt
                       : cache_key("program", device, described);
  const DiskCache cache;
  if (const auto fields = key ? cache.find(*key) : std::nullopt) {
    if (auto loaded = from_fields(device, *fields, described.flags)) return std::move(*loaded);
  }
  Built built;
  try {
    built = with_signatures(build(device, described));
  } catch (const BuildError& error) {
    if (!needs(device.info(), Remedy::retry_without_argument_info) ||
        !contains(error.what(), "ptxas"))
      throw;
    built.program = build(device, source);
  }
  // Some drivers compile again to make a binary, so it is only asked for if it can be stored.
  if (const auto fields = key && cache.can_store() ? to_fields(built) : std::nullopt)
    cache.store(*key, *fields);
  return built;
}

}  // namespace clabi::detail
