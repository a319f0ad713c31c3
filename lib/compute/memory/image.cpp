#include "clabi/compute/image.hpp"

#include <fmt/format.h>

#include <map>

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "layout/leaves.hpp"
#include "support/message.hpp"

namespace clabi {
namespace detail {
namespace {

std::string describe_pixel(const ImageType& type) {
  const std::string stored = describe_type(type.pixel);
  return type.is_normalized ? fmt::format("Normalized<{}>", stored) : stored;
}

cl::ImageFormat format_of(const ImageType& type) {
  static const std::map<std::size_t, cl_channel_order> orders{{1, CL_R}, {2, CL_RG}, {4, CL_RGBA}};
  static const std::map<Scalar, cl_channel_type> plain{
      {Scalar::i8, CL_SIGNED_INT8},   {Scalar::u8, CL_UNSIGNED_INT8},
      {Scalar::i16, CL_SIGNED_INT16}, {Scalar::u16, CL_UNSIGNED_INT16},
      {Scalar::i32, CL_SIGNED_INT32}, {Scalar::u32, CL_UNSIGNED_INT32},
      {Scalar::f16, CL_HALF_FLOAT},   {Scalar::f32, CL_FLOAT}};
  static const std::map<Scalar, cl_channel_type> normalized{{Scalar::i8, CL_SNORM_INT8},
                                                            {Scalar::u8, CL_UNORM_INT8},
                                                            {Scalar::i16, CL_SNORM_INT16},
                                                            {Scalar::u16, CL_UNORM_INT16}};
  const auto& types = type.is_normalized ? normalized : plain;
  const Layout& pixel = type.pixel;
  if (!pixel.members.empty() || !orders.contains(pixel.length) || !types.contains(pixel.scalar)) {
    throw InputError(
        fmt::format("{} cannot be a pixel; use one, two or four {}", describe_pixel(type),
                    type.is_normalized ? "integers of 8 or 16 bits"
                                       : "floats, halves or integers of up to 32 bits"));
  }
  return {orders.at(pixel.length), types.at(pixel.scalar)};
}

void check_shape(const Device& device, std::size_t dimensions,
                 const std::array<std::size_t, 3>& shape) {
  const cl::Device& handle = Access::state(device)->device;
  if (handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
    throw DeviceError(device.description() + " has no images; use a buffer or another device");
  }
  const std::array<std::size_t, 3> limits =
      dimensions == 2
          ? std::array<std::size_t, 3>{handle.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(),
                                       handle.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(), 1}
          : std::array{handle.getInfo<CL_DEVICE_IMAGE3D_MAX_WIDTH>(),
                       handle.getInfo<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
                       handle.getInfo<CL_DEVICE_IMAGE3D_MAX_DEPTH>()};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shape[axis] > 0 && shape[axis] <= limits[axis]) continue;
    throw InputError(fmt::format("dimension {} of the image is {}; on {} it must be from 1 to {}",
                                 axis, shape[axis], device.description(), limits[axis]));
  }
}

}  // namespace

ImageCore::ImageCore(const Device& device, const ImageType& type,
                     const std::array<std::size_t, 3>& shape)
    : shape_(shape) {
  check_shape(device, type.dimensions, shape);
  const cl::Context& context = Access::state(device)->context();
  const cl::ImageFormat format = format_of(type);
  cl_int status = CL_SUCCESS;
  const cl::Memory image =
      type.dimensions == 2 ? cl::Memory(cl::Image2D(context, CL_MEM_READ_WRITE, format, shape[0],
                                                    shape[1], 0, nullptr, &status))
                           : cl::Memory(cl::Image3D(context, CL_MEM_READ_WRITE, format, shape[0],
                                                    shape[1], shape[2], 0, 0, nullptr, &status));
  check(status, "make an image of " + describe_pixel(type));
  memory_ = Memory(device, image());
}

ImageCore::ImageCore(const Device& device, const ImageType& type, cl_mem adopted)
    : memory_(device, adopted) {
  const cl::Image2D image(adopted, true);
  if (image.getInfo<CL_MEM_TYPE>() !=
      (type.dimensions == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D)) {
    throw InputError(fmt::format(
        "the adopted object is no {}D image; adopt it as the Buffer, Image2D or Image3D that it is",
        type.dimensions));
  }
  const cl_image_format wanted = format_of(type);
  const cl_image_format found = image.getImageInfo<CL_IMAGE_FORMAT>();
  if (found.image_channel_order != wanted.image_channel_order ||
      found.image_channel_data_type != wanted.image_channel_data_type) {
    throw InputError(failure(
        "pixel_type",
        "the adopted image has channel order {:#X} and data type {:#X}, and {} stands for {:#X} "
        "and {:#X}. Adopt it with its own pixels, such as Normalized<uchar4> for CL_RGBA and "
        "CL_UNORM_INT8",
        found.image_channel_order, found.image_channel_data_type, describe_pixel(type),
        wanted.image_channel_order, wanted.image_channel_data_type));
  }
  shape_ = {image.getImageInfo<CL_IMAGE_WIDTH>(), image.getImageInfo<CL_IMAGE_HEIGHT>(),
            type.dimensions == 2 ? 1 : image.getImageInfo<CL_IMAGE_DEPTH>()};
}

void ImageCore::read(void* to) const {
  const Queue queue = Queue::default_for(memory_.device());
  const std::array<std::size_t, 3> origin{};
  Access::state(queue)->wait_for("read an image", [&] {
    return clEnqueueReadImage(queue.handle(), memory_.handle(), CL_TRUE, origin.data(),
                              shape_.data(), 0, 0, to, 0, nullptr, nullptr);
  });
}

void ImageCore::write(const void* from, std::size_t count) const {
  if (count != size()) {
    throw InputError(fmt::format("the image has {} pixels, but {} were given", size(), count));
  }
  const Queue queue = Queue::default_for(memory_.device());
  const std::array<std::size_t, 3> origin{};
  Access::state(queue)->wait_for("write an image", [&] {
    return clEnqueueWriteImage(queue.handle(), memory_.handle(), CL_TRUE, origin.data(),
                               shape_.data(), 0, 0, from, 0, nullptr, nullptr);
  });
  queue.finish();
}

}  // namespace detail

Sampler::Sampler(const Device& device, const SamplerOptions& options) {
  const bool repeats =
      options.addressing == Addressing::repeat || options.addressing == Addressing::mirrored_repeat;
  if (repeats && !options.normalized) {
    throw InputError(
        "a sampler that repeats needs coordinates from 0 to 1; set .normalized = true, "
        "and sample pixel x at (x + 0.5f) / width");
  }
  // In the order of the enumerators.
  constexpr std::array<cl_addressing_mode, 4> modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                    CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
  cl_int status = CL_SUCCESS;
  const cl::Sampler sampler(
      detail::Access::state(device)->context(), options.normalized ? CL_TRUE : CL_FALSE,
      modes.at(static_cast<std::size_t>(options.addressing)),
      options.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
  detail::check(status, "make a sampler");
  state_ = std::make_shared<detail::SamplerState>(detail::SamplerState{device, sampler});
}

}  // namespace clabi
