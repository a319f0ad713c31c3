#pragma once

#include <string>
#include <vector>

#include "clabi/compute/detail/kernel_core.hpp"
#include "compute/program/build.hpp"

namespace clabi::detail {

/// A kernel's parameters on both sides.
struct Signature {
  std::string kernel;
  std::vector<Parameter> host;
  /// The parameters as the user wrote them. Empty if the driver does not report them.
  std::vector<DeclaredParameter> device;

  /// Such as "argument 2 (spring) of kernel relax".
  std::string describe(std::size_t index) const;
};

inline bool is_image(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::image2d || parameter.kind == Parameter::Kind::image3d;
}

/// What a parameter holds or points to, without "struct" or the like.
std::string element_type(const DeclaredParameter& parameter);
/// The same type as the driver spells it.
std::string spelled_element_type(const DeclaredParameter& parameter);

/// Throws LayoutError unless each parameter has one type and address space on both sides.
void check_signature(const ProgramState& program, const Signature& signature);

}  // namespace clabi::detail
