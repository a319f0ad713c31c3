#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/tool.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace clabi::tools {

using Numbers = std::vector<double>;

enum class Repeats { no, yes };

/// Declares the flags of one group in the help. It keeps CLI11, which is slow to compile, out of
/// the files that list them.
class Flags {
 public:
  Flags(CLI::App& app, std::string group) : app_(app), group_(std::move(group)) {}

  void toggle(const std::string& flag, const std::string& help, bool& target);
  void text(const std::string& flag, const std::string& form, const std::string& help,
            const std::function<void(const std::string&)>& store, Repeats repeats = Repeats::no);
  /// Stores the index of one of `names`, given in either case.
  void choice(const std::string& flag, const std::vector<std::string>& names,
              const std::string& help, const std::function<void(std::size_t)>& store);
  /// `form` is like "X,Y[,Z],R". The numbers in brackets are all there or all left out.
  void list(const std::string& flag, const std::string& form, const std::string& help,
            const std::function<void(const Numbers&)>& store, Repeats repeats = Repeats::no);

  template <class Target>
  void number(const std::string& flag, const std::string& form, const std::string& help,
              Target& target) {
    list(flag, form, help, [&target](const Numbers& n) { target = n[0]; });
  }

 private:
  CLI::App& app_;
  std::string group_;
};

/// A tool's command line, with --help, --version and the flags of CommonArguments.
class CommandLine {
 public:
  CommandLine(const std::string& tool, const std::string& purpose, const std::string& footer,
              const std::string& device_help, CommonArguments& common);
  ~CommandLine();

  CLI::App& app() { return *app_; }
  Flags group(const std::string& title) { return {*app_, title}; }

  /// False once it has answered --help or --version. Throws InputError.
  bool parse(int argc, const char* const* argv);
  bool has(const std::string& flag) const;
  /// What a flag was given, each time.
  std::vector<std::string> values_of(const std::string& flag) const;
  /// Throws InputError, which ends with `advice`, if both flags were given.
  void refuse_together(const std::string& one, const std::string& other,
                       const std::string& advice) const;
  /// The flags of a group that were given.
  std::vector<std::string> given_in(const std::string& title) const;

 private:
  std::unique_ptr<CLI::App> app_;
};

/// As Flags::list parses them. Throws InputError.
Numbers parse_numbers(const std::string& flag, const std::string& form, const std::string& value);

/// Throws InputError unless `number` is whole and from `least` on.
std::uint32_t whole(const char* flag, double number, double least);

}  // namespace clabi::tools
