#include <array>

#include "support/app_handles.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

using AddKernel = Kernel<Buffer<const int>, Buffer<int>>;

AddKernel doubling_adder(const Device& owner) {
  return {owner,
          "kernel void k(global const int* x, global int* y) {"
          "  y[get_global_id(0)] = 2 * y[get_global_id(0)] + x[get_global_id(0)]; }",
          "k"};
}

/// Commands that give another result in any other order.
void check_order(const Queue& queue) {
  const Device& owner = queue.device();
  const AddKernel add = doubling_adder(owner);
  const Buffer<int> x(owner, 3);
  const Buffer<int> y(owner, std::vector{7, 7, 7});
  queue.write(x, std::vector{1, 2, 3});
  queue.zero(y);
  for (int round = 0; round < 10; ++round) {
    add(queue, Range{3}, x, y);
    queue.copy(y, x, 3);
  }
  std::array<int, 3> result{};
  queue.read(x, std::span<int>(result));
  constexpr int nine_triplings = 19683;
  CHECK(result == std::array{nine_triplings, 2 * nine_triplings, 3 * nine_triplings});
}

/// Two devices of one platform: real ones, or else parts of one.
std::vector<cl::Device> two_devices() {
  cl::Device whole(device().id(), true);
  std::vector<cl::Device> devices;
  cl::Platform(whole.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (devices.size() > 1 || whole.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() < 2)
    return devices;
  const std::array<cl_device_partition_property, 3> singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  whole.createSubDevices(singly.data(), &devices);
  return devices;
}

}  // namespace

TEST_CASE("adopted handles work, and keep their reference counts") {
  const cl::Context context(cl::Device(device().id(), true));
  const cl::CommandQueue queue(context, cl::Device(device().id(), true));
  std::array values{1, 2, 3};
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  const cl::UserEvent event(context);
  const auto counts = [&] {
    return std::array{
        context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(), queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(),
        buffer.getInfo<CL_MEM_REFERENCE_COUNT>(), event.getInfo<CL_EVENT_REFERENCE_COUNT>()};
  };
  const auto before = counts();
  {
    const Device owner(context(), device().id());
    const Queue adopted_queue(owner, queue());
    const auto adopted_buffer = Buffer<int>::adopt(owner, buffer());
    const Event adopted_event(event());
    for (std::size_t i = 0; i < before.size(); ++i) CHECK(counts()[i] > before[i]);
  }
  CHECK(counts() == before);

  const Device owner(context(), device().id());
  const auto adopted = Buffer<int>::adopt(owner, buffer());
  doubling_adder(owner)(Queue(owner, queue()), Range{3}, adopted, adopted);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
  CHECK(values == std::array{3, 6, 9});
  clSetUserEventStatus(event(), CL_COMPLETE);
}

TEST_CASE("commands keep their order on a queue that profiles or runs out of order") {
  for (const cl_command_queue_properties properties :
       {CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    const cl::CommandQueue queue = app_queue(device(), properties);
    if (queue() == nullptr) return skip("the device has no out-of-order queues");
    check_order(Queue(device(), queue()));
  }
}

TEST_CASE("each device of a shared context can be adopted") {
  const std::vector<cl::Device> devices = two_devices();
  if (devices.size() < 2) return skip("the platform has one device, which cannot be divided");
  const cl::Context context({devices[0], devices[1]});
  const ScratchFolder cache;
  const ScopedVariable where("CLABI_CACHE_DIR", cache.path().string());
  // The second time, the program comes from the cache.
  for (const std::size_t index : {1U, 0U, 1U}) {
    const Device owner(context(), devices[index]());
    check_order(Queue(owner, app_queue(owner)()));
  }
  const Device first(context(), devices[0]());
  const Device second(context(), devices[1]());
  check_refusal([&] { Queue(first, app_queue(second)()); }, {"another context or device"});
}

TEST_CASE("a device from outside the context is refused") {
  for (const Device& other : Device::all()) {
    if (other.id() == device().id()) continue;
    return check_refusal([&] { Device(device().context(), other.id()); }, {"not in the adopted"});
  }
  skip("there is one device");
}

TEST_CASE("a buffer's flags are honoured") {
  const AddKernel add = doubling_adder(device());
  const auto input = app_buffer<int>(1, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
  const auto hidden = app_buffer<int>(1, CL_MEM_HOST_NO_ACCESS);
  input.write(std::vector{5});
  Queue::default_for(device()).zero(hidden);
  add(Range{1}, input, hidden);
  CHECK(contents_of(hidden, 1) == std::vector{5});

  check_refusal([&] { input.read(); }, {"forbids the host to read"});
  check_refusal([&] { hidden.write(std::vector{1}); }, {"forbids the host to write"});
  check_refusal([&] { add(Range{1}, hidden, input); }, {"is written", "CL_MEM_READ_ONLY"});
  check_refusal([&] { add(Range{1}, app_buffer<int>(1, CL_MEM_WRITE_ONLY), hidden); },
                {"is read", "CL_MEM_WRITE_ONLY"});
  check_refusal([&] { contents_of(hidden, 2); }, {"cannot copy 2 elements", "holds 1"});
}

TEST_CASE("another queue can wait for a mark") {
  const Queue first(device());
  const Queue second(device());
  const Buffer<int> x(device(), std::vector{4});
  const Buffer<int> y(device(), std::vector{1});
  const AddKernel add = doubling_adder(device());
  add(first, Range{1}, x, y);
  add.enqueue(second, {first.mark()}, Range{1}, y, x).wait();
  CHECK(x.read() == std::vector{14});
}
