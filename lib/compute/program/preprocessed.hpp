#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/program/build.hpp"
#include "compute/source/macros.hpp"

namespace clabi::detail {

/// The source with all the files that the compiler reads for it, or nothing if clabi cannot be sure
/// which those are.
std::optional<std::string> whole_text(const Device& device, const Source& source);

/// A source as the compiler sees it: with its includes, with only the branches of #if that are
/// taken, and with its macros expanded. OpenCL does not hand out that text, so clabi makes it, and
/// asks the driver which branches it takes.
class Preprocessed {
 public:
  Preprocessed(const Device& device, const Source& source);
  Preprocessed(const Preprocessed&) = delete;
  Preprocessed& operator=(const Preprocessed&) = delete;

  Tokens tokens() const { return tokens_; }
  /// False if an included file was not found, so that some code is unknown.
  bool is_whole() const { return is_whole_; }

  /// The functions of this name that have a body. Overloads make several.
  std::vector<const FunctionText*> definitions(std::string_view name) const;
  /// The parameters and bodies of `kernel` and of every function that it reaches. That is all the
  /// source if the kernel's definition is not found.
  std::vector<std::string_view> reached_from(std::string_view kernel) const;

 private:
  std::string defines_;
  std::string text_;
  MacroExpander macros_;
  std::vector<std::string_view> tokens_;
  std::vector<FunctionText> functions_;
  bool is_whole_ = true;
};

}  // namespace clabi::detail
