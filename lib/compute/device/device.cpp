#include "clabi/compute/device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

template <cl_uint Name, class Object>
auto query(const Object& object) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  detail::check(status, "describe a device");
  return value;
}

DeviceType type_of(cl_device_type bits) {
  // A simulator claims every type, and must not pass for a GPU.
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) {
    return (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::other : DeviceType::gpu;
  }
  return (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::other;
}

std::string lack_of(const cl::Device& device) {
  // OpenCL 1.0 does not know this query, and leaves the text empty.
  if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() < "OpenCL C 1.2") return "OpenCL C 1.2";
  const bool has_long = detail::contains(query<CL_DEVICE_PROFILE>(device), "FULL") ||
                        detail::contains(query<CL_DEVICE_EXTENSIONS>(device), "cles_khr_int64");
  return has_long ? "" : "64-bit integers";
}

std::shared_ptr<detail::DeviceState> describe(const cl::Device& device) {
  using detail::trimmed;
  auto state = std::make_shared<detail::DeviceState>();
  state->device = device;
  DeviceInfo& info = state->info;
  info.name = trimmed(query<CL_DEVICE_NAME>(device));
  info.platform = trimmed(query<CL_PLATFORM_NAME>(cl::Platform(query<CL_DEVICE_PLATFORM>(device))));
  info.driver_version = trimmed(query<CL_DRIVER_VERSION>(device));
  info.type = type_of(query<CL_DEVICE_TYPE>(device));
  info.compute_units = query<CL_DEVICE_MAX_COMPUTE_UNITS>(device);
  info.vector_width = query<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device);
  info.memory = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device);
  info.max_allocation = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device);
  info.local_memory = query<CL_DEVICE_LOCAL_MEM_SIZE>(device);
  info.constant_memory = query<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(device);
  info.max_argument_size = query<CL_DEVICE_MAX_PARAMETER_SIZE>(device);
  auto extents = query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device);
  extents.resize(3, 1);
  std::ranges::copy(extents, info.max_group_extent.begin());
  cl_bool unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);  // optional since OpenCL 2.0
  info.shares_host_memory = unified == CL_TRUE;
  info.has_double = detail::contains(query<CL_DEVICE_EXTENSIONS>(device), "cl_khr_fp64");
  info.has_fma = (query<CL_DEVICE_SINGLE_FP_CONFIG>(device) & CL_FP_FMA) != 0;
  info.little_endian = query<CL_DEVICE_ENDIAN_LITTLE>(device) == CL_TRUE;
  info.sub_buffer_alignment = std::max(1U, query<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(device) / 8);
  info.vendor = trimmed(query<CL_DEVICE_VENDOR>(device));
  info.lacks = lack_of(device);
  return state;
}

}  // namespace

namespace detail {

const cl::Context& DeviceState::context() {
  const std::lock_guard lock(mutex);
  if (made_context() == nullptr) {
    cl_int status = CL_SUCCESS;
    made_context = cl::Context(device, nullptr, nullptr, nullptr, &status);
    check(status, "open " + info.name);
  }
  return made_context;
}

const std::shared_ptr<QueueState>& DeviceState::default_queue() {
  const cl::Context& shared = context();
  const std::lock_guard lock(mutex);
  if (!made_queue) {
    made_queue = std::make_shared<QueueState>();
    made_queue->queue = make_queue(shared, device);
  }
  return made_queue;
}

bool share_context(const Device& one, const Device& other) {
  return Access::state(one) == Access::state(other) || one.context() == other.context();
}

}  // namespace detail

std::size_t DeviceInfo::lanes() const {
  using detail::contains;
  if (type != DeviceType::gpu) return compute_units * vector_width;
  // Vendors mean very different things by a compute unit. Intel's is one execution unit.
  const bool is_wide = contains(vendor, "NVIDIA") || contains(vendor, "Apple");
  return compute_units * (is_wide ? 128 : contains(vendor, "Intel") ? 8 : 64);
}

Device::Device(std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {}

Device::Device(cl_context context, cl_device_id id) : state_(describe(cl::Device(id, true))) {
  state_->made_context = cl::Context(context, true);
  // Some drivers list a sub-device's parent in its place.
  const auto members = query<CL_CONTEXT_DEVICES>(state_->made_context);
  const bool is_member =
      std::ranges::any_of(members, [&](const cl::Device& member) { return member() == id; });
  if (!is_member && query<CL_DEVICE_PARENT_DEVICE>(state_->device)() == nullptr) {
    throw InputError(fmt::format(
        "{} is not in the adopted context; give a device that the context was made with",
        description()));
  }
}

std::vector<Device> Device::all() {
  // Some loaders and drivers lose devices when two threads ask first at the same time.
  static std::mutex discovery;
  const std::lock_guard lock(discovery);
  // A missing driver and a platform with no device both answer with an error, which here only
  // means an empty list.
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> found;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
    for (const cl::Device& device : found) {
      if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE &&
          device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_TRUE) {
        devices.push_back(Device(describe(device)));
      }
    }
  }
  return devices;
}

const DeviceInfo& Device::info() const { return state_->info; }

std::string Device::description() const {
  return fmt::format("{} ({}, driver {}{}{})", info().name, info().platform, info().driver_version,
                     info().lacks.empty() ? "" : ", unusable without ", info().lacks);
}

cl_device_id Device::id() const { return state_->device(); }
cl_context Device::context() const { return state_->context()(); }

}  // namespace clabi
