#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "clabi/compute/event.hpp"
#include "clabi/compute/program.hpp"
#include "clabi/compute/range.hpp"
#include "clabi/compute/route.hpp"

namespace clabi::detail {

/// One parameter of a kernel's C++ signature.
struct Parameter {
  enum class Kind {
    value,
    buffer,
    read_only_buffer,
    constant,
    local,
    image2d,
    image3d,
    sampler,
    log
  };
  Kind kind;
  /// The layout of the value, or of one element or pixel.
  const Layout* layout;
  bool per_item = false;
  bool reads_image = false;
  bool writes_image = false;
  /// The image holds integers, which the kernel sees as floats.
  bool is_normalized = false;
};

/// What one launch gives to one parameter.
struct Argument {
  const void* value = nullptr;
  const Memory* memory = nullptr;
  std::size_t local_count = 0;
};

/// Turns a type in a kernel's signature into its descriptors.
template <class T>
struct Passing {
  static_assert(!Array<T>, "clabi: OpenCL cannot pass an array by value; put it in a struct");
  using Given = T;
  static Parameter parameter() { return {Parameter::Kind::value, &layout_of<T>()}; }
  static Argument argument(const T& value) { return {.value = &value}; }
};

/// An object of a class that converts to T, such as std::atomic<T>.
template <class Object, class T>
concept ConvertingObject = std::is_convertible_v<Object, T> &&
    (std::is_class_v<std::remove_cvref_t<Object>> || std::is_union_v<std::remove_cvref_t<Object>>);

/// What a launch takes for an integer parameter: all that converts to T. A floating-point number
/// draws a warning at the call, whatever the compiler's flags.
template <class T>
struct IntegerArgument {
  IntegerArgument(T integer = 0) : value(integer) {}

  template <ConvertingObject<T> Object>
  IntegerArgument(Object&& object)  // NOLINT(bugprone-forwarding-reference-overload)
      : value(static_cast<T>(std::forward<Object>(object))) {}

  template <std::floating_point Number>
  [[deprecated(
      "clabi: a floating-point number is given for a kernel's integer parameter, and loses its "
      "fraction; check the order of the arguments, or cast it")]] IntegerArgument(Number number)
      : value(static_cast<T>(number)) {}

  T value;
};

template <std::integral T>
struct Passing<T> {
  using Given = IntegerArgument<std::remove_cv_t<T>>;
  static Parameter parameter() { return {Parameter::Kind::value, &layout_of<T>()}; }
  static Argument argument(const Given& integer) { return {.value = &integer.value}; }
};

template <class T>
struct Passing<Buffer<T>> {
  using Given = Buffer<T>;
  static Parameter parameter() {
    return {std::is_const_v<T> ? Parameter::Kind::read_only_buffer : Parameter::Kind::buffer,
            &layout_of<std::remove_const_t<T>>()};
  }
  static Argument argument(const Given& buffer) { return {.memory = &buffer.memory_}; }
};

template <class T>
struct Passing<PerItem<T>> : Passing<Buffer<T>> {
  static Parameter parameter() {
    Parameter sized = Passing<Buffer<T>>::parameter();
    sized.per_item = true;
    return sized;
  }
};

template <class T>
struct Passing<Constant<T>> : Passing<Buffer<const T>> {
  static Parameter parameter() { return {Parameter::Kind::constant, &layout_of<T>()}; }
};

template <class T>
struct Passing<Local<T>> {
  using Given = Local<T>;
  static Parameter parameter() { return {Parameter::Kind::local, &layout_of<T>()}; }
  static Argument argument(const Given& local) { return {.local_count = local.count}; }
};

struct KernelState;

/// The untyped core of a Kernel.
class KernelCore {
 public:
  KernelCore(const Program& program, const std::string& name, std::vector<Parameter> parameters);
  KernelCore(const Device& device, std::string source, const std::string& name,
             const std::vector<Parameter>& parameters, ProgramOptions options);

  /// Every launch goes through here. A null `queue` is the device's default.
  void launch(const Queue* queue, const Range& range, std::span<const Argument> arguments,
              std::span<const Event> after = {}, Event* done = nullptr) const;

  Route route(std::size_t index) const;
  cl_kernel handle() const;

 private:
  std::shared_ptr<KernelState> state_;
};

}  // namespace clabi::detail
