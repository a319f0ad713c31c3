#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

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
  /// `form` is like "X,Y[,Z]", and says how many numbers there may be.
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

/// Throws InputError unless `number` is whole and from `least` on.
std::uint32_t whole(const char* flag, double number, double least);

}  // namespace clabi::tools
