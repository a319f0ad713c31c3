#pragma once

#include <array>
#include <string>
#include <utility>

#include "clabi/compute/detail/kernel_core.hpp"

namespace clabi {

/// A kernel whose parameters are `Args`: scalars, vectors and structs by value, and Buffer,
/// PerItem, Constant, Local, Image2D, Image3D, Sampler and Log. Construction checks them against
/// the kernel's own, and proves on the device that the structs arrive intact, or throws
/// LayoutError. Copies share the kernel, and any thread may launch it.
template <class... Args>
class Kernel {
 public:
  /// Takes the kernel `name` from a program, which must declare the structs in `Args`.
  Kernel(const Program& program, const std::string& name)
      : core_(program, name, {detail::Passing<Args>::parameter()...}) {}

  /// Builds a program for this kernel alone, with the structs in `Args` declared.
  Kernel(const Device& device, std::string opencl_c, const std::string& name,
         ProgramOptions options = {})
      : core_(device, std::move(opencl_c), name, {detail::Passing<Args>::parameter()...},
              std::move(options)) {}

  /// Queues a launch on the device's default queue, or on `queue`, and returns at once.
  void operator()(const Range& range, const typename detail::Passing<Args>::Given&... args) const {
    core_.launch(nullptr, range, Arguments{detail::Passing<Args>::argument(args)...});
  }

  void operator()(const Queue& queue, const Range& range,
                  const typename detail::Passing<Args>::Given&... args) const {
    core_.launch(&queue, range, Arguments{detail::Passing<Args>::argument(args)...});
  }

  /// Queues a launch that waits for the events in `after`, and returns the launch's own event.
  Event enqueue(const Queue& queue, const std::vector<Event>& after, const Range& range,
                const typename detail::Passing<Args>::Given&... args) const {
    Event done;
    core_.launch(&queue, range, Arguments{detail::Passing<Args>::argument(args)...}, after, &done);
    return done;
  }

  /// How the argument at `index` reaches the kernel.
  Route route(std::size_t index) const { return core_.route(index); }

  /// The OpenCL handle, for queries only. Every launch sets its arguments, and passes some structs
  /// as buffers, as route() tells.
  cl_kernel handle() const { return core_.handle(); }

 private:
  using Arguments = std::array<detail::Argument, sizeof...(Args)>;
  detail::KernelCore core_;
};

}  // namespace clabi
