#include "layout-check/sources/reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "clabi/error.hpp"
#include "layout-check/sources/pairing.hpp"
#include "support/platform/program/child.hpp"
#include "support/platform/program/program.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

namespace fs = std::filesystem;

/// libclang is slow on large units, but it does not hang as drivers do.
constexpr double reading_seconds = 600;

fs::path find_reader() {
  const fs::path tools = this_program().parent_path();
  // The reader lies in the first folder once installed, and in the second in a build tree.
  for (const char* folder : {CLABI_READER_FOLDER, "../libexec/clabi"}) {
    fs::path reader = tools / folder / "clabi-layout-reader";
    if (fs::exists(reader)) return reader;
  }
  throw SystemError(fmt::format(
      "--host needs clabi-layout-reader, which is not in {}. It is built only where libclang is "
      "found: install that (Debian and Ubuntu: libclang-dev) and build clabi again",
      (tools / CLABI_READER_FOLDER).lexically_normal().string()));
}

Reading read(const ReadRequest& request) {
  const ChildResult result = ask_child(find_reader(), "", encode(request), reading_seconds);
  if (result.end == ChildResult::End::rejected) throw InputError(result.text);
  if (result.end != ChildResult::End::answered) {
    throw SystemError(fmt::format("cannot read {}: {}", request.files.back(), result.text));
  }
  auto reading = decode<Reading>(result.text);
  std::vector<std::string>& missing = reading.missing_includes;
  std::ranges::sort(missing);
  missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
  return reading;
}

/// Joins "-D" and "NAME" into one word, and makes include folders absolute.
std::vector<std::string> joined(const std::vector<std::string>& flags) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    std::string word = flags[i];
    const bool is_open = word == "-D" || word == "-U" || word == "-I" || word == "-include";
    if (is_open && i + 1 < flags.size()) word += flags[++i];
    if (word.starts_with("-I") && word.size() > 2) {
      word = "-I" + fs::absolute(word.substr(2)).string();
    }
    words.push_back(word);
  }
  return words;
}

/// Adds each kernel file's folder to the include path, since kernels include the files beside them.
std::vector<std::string> kernel_flags(const Arguments& a) {
  std::vector<std::string> flags = joined(a.kernel_flags);
  for (const std::string& file : a.kernel_files) {
    const std::string flag = "-I" + fs::path(file).parent_path().string();
    if (std::ranges::count(flags, flag) == 0) flags.push_back(flag);
  }
  return flags;
}

}  // namespace

Reading read_kernels(const Arguments& a) {
  ReadRequest request;
  request.is_opencl = true;
  request.files = a.kernel_files;
  // Other flags may be a vendor's own, which clang refuses, and they change no layout.
  for (const std::string& flag : kernel_flags(a)) {
    for (const char* known : {"-D", "-U", "-I", "-include", "-cl-std=", "-cl-fast-relaxed-math"}) {
      if (flag.starts_with(known)) request.flags.push_back(flag);
    }
  }
  for (const NamedPair& pair : a.pairs) request.wanted.push_back(pair.device);
  return read(request);
}

void require_named_structs(const Arguments& a, const Reading& kernels) {
  for (const NamedPair& each : a.pairs) {
    if (std::ranges::any_of(kernels.records, [&](auto& r) { return has_name(r, each.device); }))
      continue;
    throw InputError(fmt::format(
        "the kernel files define no struct {}; correct --struct, or add its file with --kernel{}",
        each.device, describe_trouble(kernels)));
  }
}

Reading read_host(const Arguments& a, const std::string& target, std::vector<std::string> wanted) {
  const bool is_for_sysroot = !target.empty() || a.targets.empty();
  return read({.files = a.host_files,
               .flags = a.host_flags,
               .target = target,
               .sysroot = is_for_sysroot ? a.sysroot : "",
               .database = a.database,
               .wanted = std::move(wanted)});
}

ProbeRequest own_source(const Arguments& a) {
  ProbeRequest request;
  // Drivers disagree about quotes and spaces in options, so macros go in the text.
  for (const std::string& flag : kernel_flags(a)) {
    const std::string value = flag.substr(std::min<std::size_t>(2, flag.size()));
    if (flag.starts_with("-D")) {
      const std::size_t sign = value.find('=');
      request.source += fmt::format("#define {} {}\n", value.substr(0, sign),
                                    sign == std::string::npos ? "1" : value.substr(sign + 1));
    } else if (flag.starts_with("-U")) {
      request.source += fmt::format("#undef {}\n", value);
    } else if (flag.starts_with("-include")) {
      request.source += fmt::format("#include \"{}\"\n", flag.substr(std::size("-include") - 1));
    } else if (!detail::contains(flag, " ") && flag != "-Werror") {
      request.flags += flag + " ";
    }
  }
  for (const std::string& file : a.kernel_files) {
    request.source += fmt::format("#include \"{}\"\n", file);
  }
  return request;
}

std::string describe_missing_includes(const Reading& reading) {
  if (reading.missing_includes.empty()) return "";
  return fmt::format("\n  not found, so add -I: {}", fmt::join(reading.missing_includes, ", "));
}

std::string describe_trouble(const Reading& reading) {
  constexpr std::size_t most_errors = 5;
  std::string text = describe_missing_includes(reading);
  for (std::size_t i = 0; i < std::min(reading.errors.size(), most_errors); ++i) {
    text += "\n  " + reading.errors[i];
  }
  return text;
}

}  // namespace clabi::tools
