#pragma once

#include <vector>

#include "compute/state.hpp"
#include "compute/verify/signature.hpp"

namespace clabi::detail {

/// Whether CLABI_CHECK asks for checked launches.
bool is_checking();

/// One checked launch. The kernel works on copies of its writable buffers, with a known pattern on
/// both sides, so that this works for any buffer and a stray write harms nothing.
class Guards {
 public:
  Guards(const Queue& queue, const Signature& signature, std::size_t work_items)
      : queue_(queue), signature_(signature), work_items_(work_items) {}

  void add(std::size_t argument, const Memory& memory);
  /// The guarded copy of `memory`, or `memory` itself if it has none. A buffer that is passed twice
  /// has one copy.
  cl_mem stand_in(const Memory& memory) const;

  /// Waits for the launch. Throws InputError if it wrote on a guard, and then leaves the real
  /// buffers as they were. Otherwise it gives them the results.
  void check_and_commit();

 private:
  struct Guarded {
    std::size_t argument;
    const MemoryState* real;
    std::size_t margin;
    cl::Buffer whole;
    cl::Buffer middle;
  };

  void check_margins(const Guarded& guarded);

  const Queue& queue_;
  const Signature& signature_;
  std::size_t work_items_;
  std::vector<Guarded> guarded_;
};

}  // namespace clabi::detail
