#include "compute/program/dump.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "clabi/error.hpp"
#include "compute/source/source_text.hpp"
#include "support/platform/process.hpp"

namespace clabi::detail {

void dump_if_asked(const Source& source) {
  const std::filesystem::path folder = path_in_variable("CLABI_DUMP_DIR").value_or("");
  if (folder.empty()) return;
  const std::string text = fmt::format("{}// Flags: {}\n", source.text, source.flags);
  const std::vector<std::string_view> tokens = tokenize(source.text);
  const std::vector<FunctionText> functions = find_functions(tokens);
  const std::filesystem::path path =
      folder / fmt::format("{}-{:016x}.cl", functions.empty() ? "program" : functions.back().name,
                           std::hash<std::string>{}(text));
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
    throw SystemError(fmt::format(
        "cannot write {}; set CLABI_DUMP_DIR to a folder that you can write, or unset it",
        path.string()));
  }
}

}  // namespace clabi::detail
