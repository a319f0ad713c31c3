#include "layout-check/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <filesystem>
#include <utility>

#include "clabi/error.hpp"
#include "common/flags.hpp"
#include "layout/identifiers.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* footer = R"(Examples:
  clabi-layout-check
  clabi-layout-check --host params.h --kernel blur.cl
  clabi-layout-check --host shared.h --kernel shared.h --kernel blur.cl --kernel-flags "-D TILE=16"
  clabi-layout-check -p build --host src/blur.cpp --kernel blur.cl --struct gpu::Params=params_t
  clabi-layout-check --host params.h --kernel blur.cl --target i386 --target windows
  clabi-layout-check --host params.h --emit
  clabi-layout-check --kernel blur.cl --emit numpy

Exit status: 0 all agree, 1 host and device disagree, 2 bad input or nothing to check,
3 a device is missing or could not check.)";

std::string existing(const std::string& path, const char* flag, fs::file_type type) {
  std::error_code ignored;
  if (fs::status(path, ignored).type() != type) {
    throw InputError(fmt::format("there is no {} '{}'; correct {}",
                                 type == fs::file_type::directory ? "folder" : "file", path, flag));
  }
  return fs::absolute(path).string();
}

std::string database_folder(const std::string& path) {
  const std::string name = "compile_commands.json";
  const fs::path file = fs::is_directory(path) ? fs::path(path) / name : fs::path(path);
  if (file.filename() != name) {
    throw InputError(fmt::format("-p takes a file named {} or its folder, not '{}'", name, path));
  }
  return fs::path(existing(file.string(), "-p", fs::file_type::regular)).parent_path().string();
}

std::string triple_for(const std::string& target) {
  if (target == "windows") return "x86_64-pc-windows-msvc";
  if (target == "macos") return "arm64-apple-macos";
  if (target == "armv7") return "armv7-linux-gnueabihf";
  return target.find('-') == std::string::npos ? target + "-linux-gnu" : target;
}

NamedPair parse_pair(const std::string& text) {
  const auto untagged = [](std::string_view name) {
    const bool tagged = name.starts_with("struct ") || name.starts_with("union ");
    return std::string(tagged ? name.substr(name.find(' ') + 1) : name);
  };
  const auto sides = detail::split(text, "=");
  const auto host = detail::split(sides.front(), "@");
  NamedPair pair{untagged(host.front()), 0, untagged(sides.back())};
  bool is_valid = sides.size() <= 2 && host.size() <= 2 && !pair.host.empty();
  if (host.size() == 2) {
    const char* end = host[1].data() + host[1].size();
    is_valid &= std::from_chars(host[1].data(), end, pair.line).ptr == end && pair.line > 0;
  }
  if (!is_valid || pair.device.empty()) {
    throw InputError(
        fmt::format("--struct takes HOST, HOST=DEVICE or HOST@LINE=DEVICE, not '{}'", text));
  }
  if (sides.size() == 1) pair.device = detail::short_identifier(pair.host);
  return pair;
}

/// Splits as a shell would, with quotes and backslashes.
void add_words(const std::string& text, Words& words) {
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
      continue;
    }
    if (c == '\\' && quote != '\'' && i + 1 < text.size()) c = text[++i];
    words.back() += c;
  }
  if (quote != 0) throw InputError(fmt::format("a quote is not closed in the flags `{}`", text));
}

/// What the command line gives, before it is checked.
struct Given {
  Words folders;
  Words macros;
  Words host_flags;
  Words kernel_flags;
  Words pairs;
};

void add_flags(CLI::App& app, Arguments& a, Given& given) {
  std::string group = "Your own structs (without these, built-in shapes are checked)";
  const auto repeated = [&](const char* flag, const char* value, Words& list, const char* help) {
    return app.add_option(flag, list, help)
        ->type_name(value)
        ->allow_extra_args(false)
        ->group(group);
  };
  CLI::Option* host =
      repeated("--host", "FILE", a.host_files, "C or C++; several are read in order");
  const auto with_host = [&](const char* flag, const char* value, Words& list, const char* help) {
    return repeated(flag, value, list, help)->needs(host);
  };
  CLI::Option* kernel =
      repeated("--kernel", "FILE", a.kernel_files, "OpenCL C; several are read in order");
  host->allow_extra_args();
  kernel->allow_extra_args();
  repeated("--struct", "HOST[=DEVICE]", given.pairs,
           "Pair two names, or choose among namesakes by scope or as NAME@LINE");
  with_host("--ignore", "NAME", a.ignored, "Leave out a device's struct, or a whole kernel");
  app.add_flag("--ignore-sign", a.ignore_sign, "Accept signed against unsigned of the same width")
      ->needs(kernel)
      ->group(group);
  app.add_flag("--verbose", a.verbose, "Show every member, note and trip, also where all agrees")
      ->needs(kernel)
      ->group(group);
  app.add_option("--emit", a.emit, "Print the structs and enums as OpenCL C, or as NumPy dtypes")
      ->type_name("[opencl|numpy]")
      ->expected(0, 1)
      ->default_str("opencl")
      ->check(CLI::IsMember({"opencl", "numpy"}).description(""))
      ->group(group);

  group = "Reading them";
  repeated("-I", "FOLDER", given.folders, "An include folder for both sides");
  repeated("-D", "NAME[=VALUE]", given.macros, "A macro for both sides");
  with_host("--host-flags", "FLAGS", given.host_flags, "Compiler flags for the host alone");
  repeated("--kernel-flags", "FLAGS", given.kernel_flags, "Build options for the device alone");
  app.add_option("-p", a.database, "Take the host's flags from a compile_commands.json")
      ->type_name("PATH")
      ->needs(host)
      ->group(group);
  with_host("--target", "TRIPLE", a.targets,
            "Another host platform too: a triple, i386, aarch64, armv7, windows or macos");
  app.add_option("--sysroot", a.sysroot, "The target's own headers, in place of stand-ins")
      ->type_name("FOLDER")
      ->needs(host)
      ->group(group);

  group = "Options";
  repeated("--shape", "NAME", a.shapes, "Check only this built-in shape")
      ->excludes(host)
      ->excludes(kernel);
}

void complete(Arguments& a, const Given& given) {
  for (std::string& file : a.host_files) file = existing(file, "--host", fs::file_type::regular);
  for (std::string& file : a.kernel_files)
    file = existing(file, "--kernel", fs::file_type::regular);
  if (!a.database.empty()) a.database = database_folder(a.database);
  if (!a.sysroot.empty()) a.sysroot = existing(a.sysroot, "--sysroot", fs::file_type::directory);
  for (std::string& target : a.targets) target = triple_for(target);
  for (const std::string& text : given.pairs) a.pairs.push_back(parse_pair(text));
  for (const std::string& folder : given.folders) a.host_flags.push_back("-I" + folder);
  for (const std::string& macro : given.macros) a.host_flags.push_back("-D" + macro);
  a.kernel_flags = a.host_flags;
  for (const std::string& text : given.host_flags) add_words(text, a.host_flags);
  for (const std::string& text : given.kernel_flags) add_words(text, a.kernel_flags);

  if (!(a.timeout > 0)) throw InputError("--timeout needs a number of seconds above 0");
  if (!a.emit.empty() && !a.host_files.empty() && !a.kernel_files.empty()) {
    throw InputError("--emit describes one side; give --host or --kernel, and not both");
  }
  const bool has_subject =
      !a.kernel_files.empty() || !a.kernel_flags.empty() || !a.pairs.empty() || !a.emit.empty();
  if (a.host_files.empty() && has_subject && (a.emit != "numpy" || a.kernel_files.empty())) {
    throw InputError(
        "give the host's files with --host. Only --kernel FILE --emit numpy needs none");
  }
  if (!a.emit.empty() && a.targets.size() > 1) {
    throw InputError("--emit matches one platform; give at most one --target");
  }
  if (!a.host_files.empty() && a.kernel_files.empty() && a.emit.empty() && a.targets.empty()) {
    throw InputError("--host alone leaves nothing to check; add --kernel, --emit or --target");
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments a;
  Given given;
  CommandLine line("clabi-layout-check",
                   "Checks that structs reach OpenCL kernels intact, on every real device.", footer,
                   "An index, part of a name, cpu, gpu or all, the default", a);
  line.app()
      .add_option("--timeout", a.timeout, "The limit for each probe; default 60")
      ->type_name("SECONDS");
  add_flags(line.app(), a, given);
  if (!line.parse(argc, argv)) return std::nullopt;
  complete(a, given);
  return a;
}

}  // namespace clabi::tools
