// clabi-layout-reader: answers one ReadRequest of clabi-layout-check with libclang.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "layout-check/reader/database.hpp"
#include "layout-check/reader/stand_ins.hpp"
#include "layout-check/reader/survey.hpp"
#include "support/platform/program/child.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::string includes_of(const Words& files) {
  std::string text;
  for (const std::string& file : files) text += fmt::format("#include \"{}\"\n", file);
  return text;
}

Reading read_kernels(const ReadRequest& request) {
  Words flags{"-x", "cl", "--target=spir64", "-cl-std=CL1.2"};
  append(flags, request.flags);
  // Drivers define this, and clang does not.
  const std::string version = "#define __OPENCL_VERSION__ __OPENCL_C_VERSION__\n";
  return survey(Unit(version + includes_of(request.files), flags), request);
}

std::string extension_of(const std::string& file) {
  return std::filesystem::path(file).extension().string();
}

bool is_source(const std::string& file) {
  const Words extensions{".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
  return std::ranges::count(extensions, extension_of(file)) > 0;
}

/// The languages to try, the likelier first.
Words languages_for(const Words& files, const Words& flags) {
  for (std::size_t i = flags.size(); i-- > 0;) {
    if (flags[i].starts_with("-std=")) return {detail::contains(flags[i], "++") ? "c++" : "c"};
  }
  if (extension_of(files.back()) == ".c") return {"c"};
  return is_source(files.back()) ? Words{"c++"} : Words{"c++", "c"};
}

Words host_flags(const ReadRequest& request, const std::string& language, const Words& given) {
  Words flags{"-x", language, language == "c" ? "-std=gnu17" : "-std=gnu++20", "-fdeclspec"};
  append(flags, given);
  if (!request.target.empty()) {
    // These belong to the machine that the project's own build is for.
    std::erase_if(flags, [](const std::string& flag) {
      return flag.starts_with("-march=") || flag.starts_with("-mavx") ||
             flag.starts_with("-msse") || flag == "-m32" || flag == "-m64";
    });
    flags.push_back("--target=" + request.target);
  }
  if (!request.sysroot.empty()) {
    flags.push_back("--sysroot=" + request.sysroot);
  } else if (!request.target.empty()) {
    // This machine's headers would give the target this machine's int64_t.
    append(flags, {"-nostdlibinc", "-ffreestanding"});
  }
  if (!request.target.empty()) append(flags, {"-idirafter", standard_stand_in_folder});
  append(flags, {"-idirafter", opencl_stand_in_folder});
  return flags;
}

std::size_t count_unsound(const Reading& reading) {
  return static_cast<std::size_t>(std::ranges::count_if(
      reading.records, [](const Record& record) { return !record.problems.empty(); }));
}

bool is_better(const Reading& a, const Reading& b) {
  const auto sound = [](const Reading& each) { return each.records.size() - count_unsound(each); };
  return sound(a) != sound(b) ? sound(a) > sound(b) : a.errors.size() < b.errors.size();
}

Reading read_as(const std::string& language, const Words& files, const Words& given,
                const ReadRequest& request) {
  const Words flags = host_flags(request, language, given);
  const bool is_cpp = language == "c++";
  std::string text = includes_of(files);
  for (std::size_t i = 0; is_cpp && i < request.wanted.size(); ++i) {
    if (detail::contains(request.wanted[i], "<")) text += instance_typedef(request, i);
  }
  Reading reading = survey(Unit(text, flags), request);
  if (count_unsound(reading) == 0) return reading;

  // A header may count on its includer for the usual types, and clang lays out a typedef of a
  // template only when something needs its size.
  text = fmt::format("#include <stdint.h>\n#include <{}>\n#include <CL/cl_platform.h>\n{}",
                     is_cpp ? "cstdint>\n#include <array" : "stdbool.h", text);
  for (const Record& record : reading.records) {
    if (is_cpp && record.layout.size == 0) {
      text += fmt::format("static_assert(sizeof({}) > 0, \"\");\n", record.names.front());
    }
  }
  const Reading helped = survey(Unit(text, flags), request);
  return count_unsound(helped) < count_unsound(reading) ? helped : reading;
}

Reading read_unit(const Words& files, const ReadRequest& request) {
  Words given;
  if (!request.database.empty()) given = flags_from_database(request.database, files.back());
  append(given, request.flags);
  Words languages = languages_for(files, given);
  for (auto flag = given.begin(); (flag = std::find(flag, given.end(), "-x")) != given.end();) {
    if (flag + 1 == given.end()) break;
    languages = {flag[1].starts_with("c++") ? "c++" : "c"};
    flag = given.erase(flag, flag + 2);
  }
  Reading reading = read_as(languages.front(), files, given, request);
  if (languages.size() == 1 || reading.errors.empty()) return reading;
  const Reading other = read_as(languages.back(), files, given, request);
  // A C++ header read as C may give structs by accident, so that reading must have no more errors.
  const bool fits = other.errors.size() <= reading.errors.size();
  return fits && is_better(other, reading) ? other : reading;
}

/// Adds one unit's reading, without repeating the structs of headers that were read before.
void merge(Reading& all, const Reading& part) {
  all.target = part.target;
  append(all.errors, part.errors);
  all.enums.insert(all.enums.end(), part.enums.begin(), part.enums.end());
  append(all.missing_includes, part.missing_includes);
  for (const Record& record : part.records) {
    const auto same = std::ranges::find_if(all.records, [&](const Record& each) {
      const bool both_sound = each.problems.empty() && record.problems.empty();
      return each.file == record.file && each.line == record.line &&
             each.names.front() == record.names.front() &&
             (!both_sound || encode(each) == encode(record));
    });
    if (same == all.records.end()) {
      all.records.push_back(record);
    } else if (!same->problems.empty() && record.problems.empty()) {
      *same = record;
    }
  }
}

/// Each source file is a unit of its own, as in a build, after the headers listed before it.
Reading read_host(const ReadRequest& request) {
  Reading all;
  Words files;
  for (const std::string& file : request.files) {
    files.push_back(file);
    if (is_source(file) || &file == &request.files.back()) merge(all, read_unit(files, request));
    if (is_source(file)) files.pop_back();
  }
  return all;
}

}  // namespace
}  // namespace clabi::tools

int main() {
  using namespace clabi::tools;
  answer_parent([](const std::string& text) {
    const auto request = decode<ReadRequest>(text);
    return encode(request.is_opencl ? read_kernels(request) : read_host(request));
  });
}
