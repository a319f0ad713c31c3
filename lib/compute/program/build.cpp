#include "compute/program/build.hpp"

#include <fmt/format.h>

#include <random>

#include "clabi/error.hpp"
#include "compute/source/source_text.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "support/message.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {

namespace {

/// Advice for the build logs that name a fault but not its fix.
const char* advice_on(std::string_view log) {
  if (contains(log, "as the type of a kernel parameter")) {
    return "\nA struct that a kernel takes may hold no bool, half, size_t or pointer.";
  }
  if (contains(log, "read_write") && contains(log, "OpenCL")) {
    return "\nA read_write image needs the flag -cl-std=CL2.0 or -cl-std=CL3.0, and a device that "
           "has such images. Two images, one read and one written, work everywhere.";
  }
  if (contains(log, "parameter space overflowed")) {
    return "\nclabi cannot rewrite this kernel to take its large struct through a buffer. Spell "
           "the signature out, or take a Buffer<const T>.";
  }
  return "";
}

/// Some compilers ignore #line, and count lines from the top of clabi's declarations. This
/// rewrites such a log with the user's file names and line numbers.
std::string with_own_line_numbers(std::string_view log, std::string_view text) {
  const std::vector<std::string_view> lines = split(text, "\n");
  const auto relabel = [&](std::size_t number) -> std::optional<std::string> {
    for (std::size_t above = std::min(number, lines.size() + 1); above-- > 1;) {
      const auto pieces = split(lines[above - 1], "\"");
      if (pieces.size() != 3 || !pieces[0].starts_with("#line ")) continue;
      if (const auto first = parse_integer<std::size_t>(trimmed(pieces[0].substr(5))))
        return fmt::format("{}:{}", pieces[1], *first + number - above - 1);
    }
    return std::nullopt;
  };
  std::string result(log);
  for (const std::string_view anonymous : {"<kernel>:", "input.cl:"}) {
    if (contains(text, anonymous.substr(0, anonymous.size() - 1))) continue;
    for (auto at = result.find(anonymous); at != std::string::npos;
         at = result.find(anonymous, at + 1)) {
      const std::size_t digits = at + anonymous.size();
      const std::size_t end = result.find(':', digits);
      const auto number =
          parse_integer<std::size_t>(std::string_view(result).substr(digits, end - digits));
      if (const auto place = number ? relabel(*number) : std::nullopt)
        result.replace(at, end - at, *place);
    }
  }
  return result;
}

}  // namespace

bool reads_other_files(const Source& source) {
  const auto includes = [](std::string_view token) { return !included_file(token).empty(); };
  return contains(source.flags, "-include") ||
         (contains(source.text, "include") && std::ranges::any_of(tokenize(source.text), includes));
}

cl::Program build(const Device& device, const Source& source) {
  DeviceState& state = *Access::state(device);
  cl_int status = CL_SUCCESS;
  // Some drivers' own caches go by this text alone, and would miss a change in an included file.
  const std::string novelty =
      reads_other_files(source) ? fmt::format("\n// {}\n", std::random_device{}()) : "";
  cl::Program program(state.context(), source.text + novelty, false, &status);
  check(status, "take a program's source");
  // Drivers print a count of warnings on the process's standard error.
  const std::string flags = "-w " + source.flags;
  status = program.build({state.device}, flags.c_str());
  // Processes that build one program at once can trip over each other in PoCL's cache.
  if (status == CL_BUILD_PROGRAM_FAILURE &&
      !contains(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(state.device), "error"))
    status = program.build({state.device}, flags.c_str());
  if (status == CL_INVALID_BUILD_OPTIONS) {
    throw BuildError(fmt::format("{} refuses the flags '{}'; remove the one that it does not know",
                                 device.description(), source.flags));
  }
  if (status != CL_SUCCESS) {
    const std::string log = with_own_line_numbers(
        program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(state.device), source.text);

    throw BuildError(fmt::format("the program does not build on {}:\n{}{}", device.description(),
                                 trimmed(log).empty() ? explain_status(status) : trimmed(log),
                                 advice_on(log)));
  }
  return program;
}

cl::Kernel make_kernel(const cl::Program& program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(program, name.c_str(), &status);
  if (status == CL_INVALID_KERNEL_NAME) {
    const std::string names(trimmed(program.getInfo<CL_PROGRAM_KERNEL_NAMES>()));
    throw InputError(failure("no_such_kernel",
                             "the program has no kernel '{}'; its kernels are: {}", name,
                             names.empty() ? "none" : names));
  }
  check(status, "make the kernel " + name);
  return kernel;
}

}  // namespace clabi::detail
