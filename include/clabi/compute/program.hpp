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

/// Lists structs for ProgramOptions::structs.
template <class... Types>
std::vector<Layout> structs() {
  return {layout_of<Types>()...};
}

/// Lists enums for ProgramOptions::enums.
template <class... Types>
std::vector<Layout> enums() {
  static_assert((std::is_enum_v<Types> && ...), "clabi: enums<...>() takes only enums");
  return {layout_of<Types>()...};
}

struct ProgramOptions {
  /// The structs to declare ahead of the source, as in `clabi::structs<Spring, Damping>()`. Nested
  /// structs are declared too.
  std::vector<Layout> structs{};
  /// If true, the source declares the structs itself. clabi verifies them and adds none.
  bool hand_written = false;
  /// Options for the OpenCL compiler, such as "-D TILE=16".
  std::string flags{};
  /// The source's name in build errors, which keep your own line numbers.
  std::string file_name = "source.cl";
  /// `clabi::enums<Mode>()` declares the integer type `Mode`, and `Mode::fast` as `Mode_fast`.
  std::vector<Layout> enums{};
  /// Values to define ahead of the source: `{{"DEPTH", 8}, {"SKY", clabi::float3{0.5f, 0.7f, 1}}}`.
  std::vector<Definition> constants{};
};

/// OpenCL C, built once for one device. Copies share the build.
class Program {
 public:
  /// Builds the source. If that fails, it throws BuildError with the compiler's log.
  Program(const Device& device, std::string source, ProgramOptions options = {});

  const Device& device() const;
  cl_program handle() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace clabi
