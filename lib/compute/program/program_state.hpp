#pragma once

#include <map>
#include <string>

#include "clabi/compute/program.hpp"
#include "compute/program/build.hpp"
#include "layout/declarations.hpp"

namespace clabi::detail {

class ProgramState {
 public:
  ProgramState(Device device, std::string source, ProgramOptions options);

  const Device& device() const { return device_; }
  const Declarations& declarations() const { return declarations_; }
  bool is_hand_written() const { return options_.hand_written; }

  /// The user's source, with the routes that could be foreseen, and its build.
  const std::string& text() const { return text_; }
  const Built& built() const { return built_; }
  /// Why text() sends a kernel's parameter through a buffer.
  std::string reason_for_route(const std::string& kernel, const std::string& parameter) const;

  /// Puts clabi's declarations and libraries ahead of text(), or of an edited form of it.
  Source complete(std::string_view text, std::string_view macros = "") const;
  /// Puts only the enums and constants ahead of it, which is all that a preprocessor needs.
  Source with_definitions(const std::string& text) const;
  /// The shortest source that declares the structs as the program's kernels see them.
  Source struct_source() const;

 private:
  std::string declared_text() const;
  void take_device_libraries();
  void route_foreseen_parameters();

  Device device_;
  std::string text_;
  ProgramOptions options_;
  Declarations declarations_;
  std::string definitions_;
  std::string libraries_;
  std::map<std::pair<std::string, std::string>, std::string> route_reasons_;
  Built built_;
};

}  // namespace clabi::detail
