#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/compute/handles.hpp"

namespace clabi {

namespace detail {
struct DeviceState;
}

enum class DeviceType { cpu, gpu, other };

/// What the driver reports about a device. Sizes are in bytes.
struct DeviceInfo {
  std::string name;
  std::string platform;
  std::string driver_version;
  DeviceType type = DeviceType::other;
  std::size_t compute_units = 1;
  /// Floats in one of the processor's vector registers.
  std::size_t vector_width = 1;
  std::size_t memory = 0;
  std::size_t max_allocation = 0;
  std::size_t local_memory = 0;
  std::size_t constant_memory = 0;
  /// The limit for all the arguments of a kernel together.
  std::size_t max_argument_size = 0;
  /// The largest group size along each dimension.
  std::array<std::size_t, 3> max_group_extent{};
  bool shares_host_memory = false;
  bool has_double = false;
  /// Whether `fma` on floats runs in hardware. Its emulation is very slow.
  bool has_fma = false;
  bool little_endian = true;
  /// A sub-buffer begins at a multiple of this.
  std::size_t sub_buffer_alignment = 1;
  std::string vendor{};
  /// What clabi needs and the device does not have, such as "OpenCL C 1.2". It is usually empty.
  std::string lacks{};

  /// About how many floats the device works on at once.
  std::size_t lanes() const;
};

/// An OpenCL device with a context and a default queue, both made on first use. Copies share them.
class Device {
 public:
  /// Every device, in the order of the OpenCL loader. Empty if there is no driver.
  static std::vector<Device> all();

  /// The devices that `selector` names, best first. The selector is an index into all(), part of a
  /// platform's or device's name, "cpu", "gpu" or "all". Devices that lack something that clabi
  /// needs are skipped. Throws if no device is left.
  static std::vector<Device> matching(std::string_view selector);

  /// The best of the devices that CLABI_DEVICE selects, or else of all devices. It prefers a GPU.
  /// Each call leads to a new context, so keep the result and copy it.
  static Device best();

  /// Adopts an application's context, and holds a reference to it.
  Device(cl_context context, cl_device_id id);

  const DeviceInfo& info() const;
  /// Device, platform and driver version in one line.
  std::string description() const;

  cl_device_id id() const;
  cl_context context() const;

 private:
  friend struct detail::Access;
  explicit Device(std::shared_ptr<detail::DeviceState> state);
  std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace clabi
