#include "layout-check/reader/database.hpp"

#include <clang-c/CXCompilationDatabase.h>
#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "clabi/error.hpp"
#include "layout-check/reader/cursors.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

// A command may be another compiler's, so all other flags are left out.
constexpr const char* flags_with_path =
    "-I -isystem -iquote -idirafter -include -isysroot --sysroot";
constexpr const char* flags_with_value = "-D -U -x -target";
constexpr const char* plain_flags =
    "-std= --target= -m32 -m64 -mavx -msse -march= -malign-double -mms-bitfields -fpack-struct "
    "-fshort-enums -fshort-wchar -fms-extensions";

std::string_view prefix_among(const char* prefixes, const std::string& word) {
  for (const std::string_view prefix : detail::words_of(prefixes)) {
    if (word.starts_with(prefix)) return prefix;
  }
  return {};
}

std::vector<std::string> layout_flags(const std::vector<std::string>& words,
                                      const std::filesystem::path& folder) {
  std::vector<std::string> flags;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string_view with_path = prefix_among(flags_with_path, word);
    const std::string_view flag =
        with_path.empty() ? prefix_among(flags_with_value, word) : with_path;
    if (word == "-Xclang" || word == "-include-pch") {
      ++i;
    } else if (!flag.empty()) {
      std::string value = word.substr(flag.size() + (word.starts_with("--sysroot=") ? 1 : 0));
      if (value.empty() && i + 1 < words.size()) value = words[++i];
      const bool is_searched_for = flag == "-include" && !std::filesystem::exists(folder / value);
      if (!with_path.empty() && !is_searched_for) value = (folder / value).string();
      flags.insert(flags.end(), {std::string(flag), value});
    } else if (!prefix_among(plain_flags, word).empty()) {
      flags.push_back(word);
    }
  }
  return flags;
}

}  // namespace

std::vector<std::string> flags_from_database(const std::string& folder, const std::string& file) {
  CXCompilationDatabase_Error status = CXCompilationDatabase_NoError;
  const std::shared_ptr<void> database(
      clang_CompilationDatabase_fromDirectory(folder.c_str(), &status),
      clang_CompilationDatabase_dispose);
  const std::shared_ptr<void> commands(
      clang_CompilationDatabase_getCompileCommands(database.get(), file.c_str()),
      clang_CompileCommands_dispose);
  if (clang_CompileCommands_getSize(commands.get()) == 0) {
    throw InputError(fmt::format(
        "{}/compile_commands.json is damaged or has no command for {}; generate it again", folder,
        file));
  }
  CXCompileCommand command = clang_CompileCommands_getCommand(commands.get(), 0);
  std::vector<std::string> words;
  for (unsigned i = 0; i < clang_CompileCommand_getNumArgs(command); ++i) {
    words.push_back(take(clang_CompileCommand_getArg(command, i)));
  }
  return layout_flags(
      words, std::filesystem::path(folder) / take(clang_CompileCommand_getDirectory(command)));
}

}  // namespace clabi::tools
