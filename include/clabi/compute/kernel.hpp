#pragma once

#include <array>
#include <string>
#include <utility>

#include "clabi/compute/detail/kernel_core.hpp"

namespace clabi {

/// A kernel whose parameters are `Args`: scalars, vectors and structs by value, and buffers.
/// Construction proves on the device that the structs arrive intact, or throws LayoutError.
template <class... Args>
class Kernel {
 public:
  /// The program must declare the structs in `Args`.
  Kernel(const Program& program, const std::string& name)
      : core_(program, name, {detail::Passing<Args>::parameter()...}) {}

  /// Builds a program for this kernel alone, with the structs in `Args` declared.
  Kernel(const Device& device, std::string source, const std::string& name,
         ProgramOptions options = {})
      : core_(device, std::move(source), name, {detail::Passing<Args>::parameter()...},
              std::move(options)) {}

  /// Queues a launch on the device's default queue.
  void operator()(const Range& range, const typename detail::Passing<Args>::Given&... args) const {
    core_.launch(nullptr, range, Arguments{detail::Passing<Args>::argument(args)...});
  }

  void operator()(const Queue& queue, const Range& range,
                  const typename detail::Passing<Args>::Given&... args) const {
    core_.launch(&queue, range, Arguments{detail::Passing<Args>::argument(args)...});
  }

 /// How the argument at `index` reaches the kernel.
  Route route(std::size_t index) const { return core_.route(index); }

 private:
  using Arguments = std::array<detail::Argument, sizeof...(Args)>;
  detail::KernelCore core_;
};

}  // namespace clabi
