#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "clabi/compute/program.hpp"
#include "clabi/compute/range.hpp"
#include "clabi/compute/route.hpp"

namespace clabi::detail {

/// One parameter of a kernel's C++ signature.
struct Parameter {
  enum class Kind { value, buffer, read_only_buffer, constant };
  Kind kind;
  /// Of the value, or of one element.
  const Layout* layout;
};

/// What one launch gives to one parameter.
struct Argument {
  const void* value = nullptr;
  const Memory* memory = nullptr;
};

/// Turns a type in a kernel's signature into its descriptors.
template <class T>
struct Passing {
  static_assert(!Array<T>, "clabi: OpenCL cannot pass an array by value; put it in a struct");
  using Given = T;
  static Parameter parameter() { return {Parameter::Kind::value, &layout_of<T>()}; }
  static Argument argument(const T& value) { return {.value = &value}; }
};

template <class T>
struct Passing<Buffer<T>> {
  using Given = Buffer<T>;
  static Parameter parameter() {
    return {std::is_const_v<T> ? Parameter::Kind::read_only_buffer : Parameter::Kind::buffer,
            &layout_of<T>()};
  }
  static Argument argument(const Given& buffer) { return {.memory = &buffer.memory_}; }
};

template <class T>
struct Passing<Constant<T>> : Passing<Buffer<const T>> {
  static Parameter parameter() { return {Parameter::Kind::constant, &layout_of<T>()}; }
};

struct KernelState;

/// The untyped core of a Kernel.
class KernelCore {
 public:
  KernelCore(const Program& program, const std::string& name, std::vector<Parameter> parameters);
  KernelCore(const Device& device, std::string source, const std::string& name,
             const std::vector<Parameter>& parameters, ProgramOptions options);

  /// A null `queue` is the device's default.
  void launch(const Queue* queue, const Range& range, std::span<const Argument> arguments) const;

 Route route(std::size_t index) const;

 private:
  std::shared_ptr<KernelState> state_;
};

}  // namespace clabi::detail
