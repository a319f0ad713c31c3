#pragma once

// Sends a request to a child process, and answers it in the child.

#include <filesystem>
#include <functional>
#include <string>

namespace clabi::tools {

struct ChildResult {
  enum class End { answered, rejected, crashed, timed_out };
  End end = End::answered;
  /// The answer, or else what went wrong. A child rejects a request by throwing InputError.
  std::string text;
};

/// Runs `program argument`, and kills it after `seconds`. Any thread may call this.
ChildResult ask_child(const std::filesystem::path& program, const std::string& argument,
                      const std::string& request, double seconds);

/// A child's main function: reads the request, sends the answer and exits.
[[noreturn]] void answer_parent(const std::function<std::string(const std::string&)>& answer);

}  // namespace clabi::tools
