#pragma once

#include <string>

#include "clabi/compute/program.hpp"
#include "compute/build.hpp"
#include "layout/declarations.hpp"

namespace clabi::detail {

class ProgramState {
 public:
  ProgramState(Device device, std::string source, ProgramOptions options);

  const Device& device() const { return device_; }
  const Declarations& declarations() const { return declarations_; }
  bool is_hand_written() const { return options_.hand_written; }
  const cl::Program& built() const { return built_; }

  /// The least source in which the structs are as the program's kernels see them.
  Source struct_source() const;

 private:
  Source whole_source() const;

  Device device_;
  std::string source_;
  ProgramOptions options_;
  Declarations declarations_;
  cl::Program built_;
};

}  // namespace clabi::detail
