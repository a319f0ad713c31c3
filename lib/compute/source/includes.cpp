#include "compute/source/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <vector>

#include "compute/source/source_text.hpp"
#include "support/platform/encoding.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The values of a flag such as -I, whether they are joined to it or follow it.
std::vector<std::string> flag_values(const std::string& flags, std::string_view flag) {
  std::vector<std::string> values;
  std::istringstream words(flags);
  // A backslash is part of a Windows path, and escapes nothing.
  const auto unquoted = [](std::string& word) { return std::quoted(word, '"', '\0'); };
  for (std::string word; words >> unquoted(word);) {
    if (!word.starts_with(flag)) continue;
    word.erase(0, flag.size());
    if (!word.empty() || words >> unquoted(word)) values.push_back(word);
  }
  return values;
}

class Includer {
 public:
  explicit Includer(const std::string& flags) {
    for (const std::string& folder : flag_values(flags, "-I")) folders_.push_back(path_of(folder));
    folders_.emplace_back(".");
  }

  void append(std::string_view source) {
    const char* copied = source.data();
    for (const std::string_view token : tokenize(source)) {
      const std::filesystem::path file = find(included_file(token));
      if (file.empty()) continue;
      text_.append(copied, token.data());
      copied = token.data() + token.size();
      // A file that includes itself has a guard, or the driver would have refused it.
      if (std::ranges::count(open_, file) == 0) append_file(file);
    }
    text_.append(copied, source.data() + source.size());
  }

  Included result() const { return {text_, is_ambiguous_}; }

 private:
  /// Guards are not evaluated here, so a web of headers could otherwise grow without bound.
  static constexpr std::size_t most_bytes = std::size_t{16} << 20U;

  std::filesystem::path find(std::string_view name) {
    if (name.empty() || text_.size() > most_bytes) return {};
    std::vector<std::filesystem::path> folders = folders_;
    if (!open_.empty()) folders.insert(folders.begin(), open_.back().parent_path());
    std::filesystem::path found;
    for (const std::filesystem::path& folder : folders) {
      std::error_code error;
      if (!std::filesystem::is_regular_file(folder / path_of(name), error)) continue;
      const std::filesystem::path file = std::filesystem::canonical(folder / path_of(name), error);
      if (found.empty()) found = file;
      is_ambiguous_ |= file != found;
    }
    return found;
  }

  void append_file(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    const std::string source = content.str();
    const bool is_once = contains(source, "pragma once");
    if (is_once) {
      text_ += fmt::format("#ifndef CLABI_ONCE_{0}\n#define CLABI_ONCE_{0}\n", hash_value(file));
    }
    open_.push_back(file);
    append(std::string_view(source).substr(encoding_of_text(source).mark.size()));
    open_.pop_back();
    if (is_once) text_ += "\n#endif";
  }

  std::vector<std::filesystem::path> folders_;
  std::vector<std::filesystem::path> open_;
  std::string text_;
  bool is_ambiguous_ = false;
};

}  // namespace

Included with_includes(std::string_view source, const std::string& flags) {
  Includer includer(flags);
  for (const std::string& file : flag_values(flags, "-include")) {
    includer.append(fmt::format("#include \"{}\"\n", file));
  }
  includer.append(source);
  return includer.result();
}

std::string defines_in(const std::string& flags) {
  std::string lines;
  for (std::string macro : flag_values(flags, "-D")) {
    if (!contains(macro, "=")) macro += "=1";
    macro[macro.find('=')] = ' ';
    lines += fmt::format("#define {}\n", macro);
  }
  return lines;
}

}  // namespace clabi::detail
