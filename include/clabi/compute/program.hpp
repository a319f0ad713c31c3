#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "clabi/compute/definition.hpp"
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

template <class... Types>
std::vector<Layout> enums() {
  static_assert((std::is_enum_v<Types> && ...), "clabi: enums<...>() takes only enums");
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
  /// `clabi::enums<Mode>()` declares the integer type `Mode`, and `Mode::fast` as `Mode_fast`.
  std::vector<Layout> enums{};
  /// Defined ahead of the source: `{{"DEPTH", 8}, {"SKY", clabi::float3{0.5f, 0.7f, 1}}}`.
  std::vector<Definition> constants{};
};

/// OpenCL C, built once for one device. Copies share the build.
class Program {
 public:
  /// Throws BuildError with the compiler's log.
  Program(const Device& device, std::string source, ProgramOptions options = {});

  const Device& device() const;
  cl_program handle() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace clabi
