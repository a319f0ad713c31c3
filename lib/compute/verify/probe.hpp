#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clabi/compute/detail/kernel_core.hpp"
#include "compute/program/build.hpp"

namespace clabi::detail {

/// A parameter as the probe's kernels declare it.
struct ProbeParameter {
  Parameter::Kind kind = Parameter::Kind::value;
  /// The type's name in OpenCL C. For a pointer, it is the type pointed to.
  std::string type;
  /// Names the members to look at, and says where the host puts them.
  Layout layout;
  /// Whether a by-value parameter goes through a buffer, and is copied on entry.
  bool routed = false;
};

/// The two generated kernels that test a list of parameters on a device. They share nothing with
/// the user's kernel but its declarations.
class Probe {
 public:
  /// Throws BuildError if `declarations` lack a type or a member.
  Probe(Device device, const Source& declarations, std::vector<ProbeParameter> parameters);

  /// Each parameter's layout, with the device's offsets, sizes and scalar types.
  std::vector<Layout> measure() const;

  /// Sends distinct bytes through a kernel with these parameters. For each, says what went wrong,
  /// if anything did.
  std::vector<std::optional<std::string>> send() const;

 private:
  Device device_;
  std::vector<ProbeParameter> parameters_;
  cl::Program program_;
};

/// The `count` words that `statements` write through `*clabi_report++`, in a kernel that follows
/// `source`. They are kept in the disk cache. The result is empty if that kernel does not build.
std::vector<std::uint64_t> evaluate(const Device& device, const Source& source,
                                    const std::string& statements, std::size_t count);

}  // namespace clabi::detail
