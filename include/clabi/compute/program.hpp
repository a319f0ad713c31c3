#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "clabi/layout/reflect.hpp"

namespace clabi {

namespace detail {
class ProgramState;
}

template <class... Types>
std::vector<Layout> structs() {
  return {layout_of<Types>()...};
}

struct ProgramOptions {
  /// Declared ahead of the source, with all that they contain: `clabi::structs<Spring, Damping>()`.
  std::vector<Layout> structs{};
  /// The source has its own declarations of the structs. clabi verifies those and adds none.
  bool hand_written = false;
  /// Options for the OpenCL compiler, such as "-D TILE=16".
  std::string flags{};
  /// What build errors call the source.
  std::string file_name = "source.cl";
};

/// OpenCL C, built once for one device. Copies share the build.
class Program {
 public:
  /// Throws BuildError with the compiler's log.
  Program(const Device& device, std::string source, ProgramOptions options = {});

  const Device& device() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace clabi
