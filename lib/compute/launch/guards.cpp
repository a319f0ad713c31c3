#include "compute/launch/guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "clabi/error.hpp"
#include "compute/status.hpp"
#include "support/arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

constexpr cl_uchar pattern = 0xa5;
/// A multiple of every device's alignment for sub-buffers.
constexpr std::size_t least_margin = std::size_t{64} << 10U;
constexpr std::size_t most_margin = std::size_t{16} << 20U;

}  // namespace

bool is_checking() {
  const char* value = std::getenv("CLABI_CHECK");
  return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

cl_mem Guards::stand_in(const Memory& memory) const {
  for (const Guarded& guarded : guarded_) {
    if (guarded.real->buffer() == memory.handle()) return guarded.middle();
  }
  return memory.handle();
}

void Guards::add(std::size_t argument, const Memory& memory) {
  if (stand_in(memory) != memory.handle()) return;
  const MemoryState* real = Access::state(memory);
  // The guard holds an element for every work-item, so that an overrun by index lands on it.
  const std::size_t reach =
      std::min(work_items_, most_margin) * signature_.host[argument].layout->size;
  Guarded guarded{argument, real, round_up(std::min(reach, most_margin) + 1, least_margin), {}, {}};
  const std::size_t size = round_up(real->bytes, 4) + 2 * guarded.margin;
  const QueueState& queue = *Access::state(queue_);
  const char* action = "guard a buffer for CLABI_CHECK";
  cl_int status = CL_SUCCESS;
  guarded.whole = cl::Buffer(Access::state(queue_.device())->context(), CL_MEM_READ_WRITE, size,
                             nullptr, &status);
  check(status, action);
  check(queue.in_order().enqueueFillBuffer(guarded.whole, cl_uint{pattern * 0x01010101U}, 0, size),
        action);
  check(queue.in_order().enqueueCopyBuffer(real->buffer, guarded.whole, 0, guarded.margin,
                                           real->bytes),
        action);
  const cl_buffer_region region{guarded.margin, size - guarded.margin};
  guarded.middle = guarded.whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                                 &region, &status);
  check(status, action);
  guarded_.push_back(std::move(guarded));
}

void Guards::check_margins(const Guarded& guarded) {
  const std::size_t element = signature_.host[guarded.argument].layout->size;
  const auto is_touched = [](cl_uchar byte) { return byte != pattern; };
  std::vector<cl_uchar> margin(guarded.margin);
  for (const std::size_t start : {guarded.margin + guarded.real->bytes, std::size_t{0}}) {
    check(Access::state(queue_)->queue.enqueueReadBuffer(guarded.whole, CL_TRUE, start,
                                                         margin.size(), margin.data()),
          "read a guard");
    const auto first = std::ranges::find_if(margin, is_touched);
    if (first == margin.end()) continue;
    const auto last = std::find_if(margin.rbegin(), margin.rend(), is_touched);
    const std::size_t farthest =
        start > 0 ? guarded.real->bytes + static_cast<std::size_t>(margin.rend() - last) - 1
                  : static_cast<std::size_t>(margin.end() - first);
    throw InputError(failure(
        "buffer_overrun",
        "{} was written {}: as far as element {}{}, and it holds {}. Make the buffer longer, or "
        "bound the kernel's index",
        signature_.describe(guarded.argument), start > 0 ? "past its end" : "before its start",
        start > 0 ? "" : "-", start > 0 ? farthest / element : divide_up(farthest, element),
        guarded.real->bytes / element));
  }
}

void Guards::check_and_commit() {
  queue_.finish();
  for (const Guarded& guarded : guarded_) check_margins(guarded);
  for (const Guarded& guarded : guarded_) {
    check(Access::state(queue_)->queue.enqueueCopyBuffer(guarded.whole, guarded.real->buffer,
                                                         guarded.margin, 0, guarded.real->bytes),
          "copy a guarded buffer back");
  }
  queue_.finish();
}

}  // namespace clabi::detail
