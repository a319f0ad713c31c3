#include "trace/rounds/pinning.hpp"

#include <algorithm>

#include "clabi/compute/buffer.hpp"
#include "clabi/error.hpp"
#include "compute/device/own_memory.hpp"

namespace clabi::detail {
namespace {

struct Pin {
  cl_context context;
  /// It is never used. A driver pins the memory under such a buffer.
  Buffer<std::uint8_t> buffer;
};

}  // namespace

void pin(Pages& pages, std::size_t bytes, const Device& device) {
  constexpr std::size_t worthwhile = std::size_t{2} << 20U;
  const DeviceInfo& info = device.info();
  if (!has_own_memory(info)) return;
  // A driver may set as much of the device's memory aside.
  const std::size_t most = std::min({pages.size(), info.max_allocation, info.memory / 4});
  const auto* held = static_cast<const Pin*>(pages.lease().get());
  const bool is_ours = held != nullptr && held->context == device.context();
  if (is_ours && held->buffer.size() >= std::min(bytes, most)) return;
  pages.lease() = nullptr;
  if (std::min(bytes, most) < worthwhile) return;
  // The next result may be a little larger.
  const std::span memory(static_cast<std::uint8_t*>(pages.data()),
                         std::min(bytes + bytes / 16, most));
  try {
    pages.lease() =
        std::make_shared<Pin>(Pin{device.context(), Buffer<std::uint8_t>::over(device, memory)});

  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): transfers are only slower
  }
}

}  // namespace clabi::detail
