#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/compute/detail/kernel_core.hpp"

namespace clabi {

/// As an image's pixel type: integers of 8 or 16 bits, which kernels see as floats from 0 to 1, or
/// from -1 if they are signed. The host reads and writes the plain `Pixel`.
template <class Pixel>
struct Normalized;

/// In a kernel's signature, a `read_write` image. It takes an `Image`, and needs OpenCL C 2.0.
template <class Image>
struct ReadWrite;

namespace detail {

struct SamplerState;

template <class Pixel>
struct PixelTraits {
  using Stored = Pixel;
  static constexpr bool is_normalized = false;
};

template <class Pixel>
struct PixelTraits<Normalized<Pixel>> {
  using Stored = Pixel;
  static constexpr bool is_normalized = true;
};

struct ImageType {
  const Layout& pixel;
  bool is_normalized;
  std::size_t dimensions;
};

/// The untyped core of an image.
class ImageCore {
 public:
  /// The depth of a 2D image is 1.
  ImageCore(const Device& device, const ImageType& type, const std::array<std::size_t, 3>& shape);
  ImageCore(const Device& device, const ImageType& type, cl_mem adopted);
  void read(void* to) const;
  void write(const void* from, std::size_t count) const;

  const Memory& memory() const { return memory_; }
  const std::array<std::size_t, 3>& shape() const { return shape_; }
  std::size_t size() const { return shape_[0] * shape_[1] * shape_[2]; }

 private:
  Memory memory_;
  std::array<std::size_t, 3> shape_{};
};

}  // namespace detail

/// An `image2d_t` or `image3d_t`: `read_only` in a signature if its pixels are const, and
/// otherwise `write_only`. A pixel is one, two or four floats, halves or integers of up to 32 bits.
/// Copies share the memory.
template <class Pixel, std::size_t Dimensions>
class Image {
  using Traits = detail::PixelTraits<std::remove_const_t<Pixel>>;

 public:
  using value_type = typename Traits::Stored;
  using Shape = std::array<std::size_t, Dimensions>;

  /// Allocates an image. `shape` is the width, the height and, in 3D, the depth.
  Image(const Device& device, const Shape& shape)
      : core_(device, type(), {shape[0], shape[1], Dimensions == 3 ? shape.back() : 1}) {}

  Image(const Device& device, const Shape& shape, std::span<const value_type> pixels)
      : Image(device, shape) {
    write(pixels);
  }

  /// Converts a writable image to a read-only one with the same memory.
  template <class Mutable>
  requires std::is_same_v<const Mutable, Pixel> Image(const Image<Mutable, Dimensions>& other)
      : core_(other.core_) {}

  /// Adopts an application's image, which must have these pixels, and holds a reference to it.
  static Image adopt(const Device& device, cl_mem handle) {
    return Image(detail::ImageCore(device, type(), handle));
  }

  Shape shape() const {
    Shape extents{};
    std::copy_n(core_.shape().begin(), Dimensions, extents.begin());
    return extents;
  }

  /// read() and write() transfer all the pixels, row by row, through the default queue.
  std::vector<value_type> read() const {
    std::vector<value_type> pixels(core_.size());
    core_.read(pixels.data());
    return pixels;
  }
  void write(std::span<const value_type> pixels) const {
    core_.write(pixels.data(), pixels.size());
  }

  cl_mem handle() const { return core_.memory().handle(); }

 private:
  template <class, std::size_t>
  friend class Image;
  friend struct detail::Passing<Image>;
  explicit Image(detail::ImageCore core) : core_(std::move(core)) {}
  static detail::ImageType type() {
    return {layout_of<value_type>(), Traits::is_normalized, Dimensions};
  }

  detail::ImageCore core_;
};

template <class Pixel>
using Image2D = Image<Pixel, 2>;
template <class Pixel>
using Image3D = Image<Pixel, 3>;

/// What a kernel reads beyond an image's edge: the edge's pixel, zero, or the image again.
enum class Addressing { clamp_to_edge, zero, repeat, mirrored_repeat };
/// How a kernel reads between pixels.
enum class Filter { nearest, linear };

struct SamplerOptions {
  /// If true, coordinates run from 0 to 1 instead of counting pixels. Repeating needs this.
  bool normalized = false;
  Addressing addressing = Addressing::clamp_to_edge;
  /// Linear filtering works only on pixels that kernels see as floats.
  Filter filter = Filter::nearest;
};

/// A `sampler_t`.
class Sampler {
 public:
  explicit Sampler(const Device& device, const SamplerOptions& options = {});

 private:
  friend struct detail::Passing<Sampler>;
  std::shared_ptr<const detail::SamplerState> state_;
};

namespace detail {

template <class Pixel, std::size_t Dimensions>
struct Passing<Image<Pixel, Dimensions>> {
  using Given = Image<Pixel, Dimensions>;
  static Parameter parameter() {
    return {.kind = Dimensions == 2 ? Parameter::Kind::image2d : Parameter::Kind::image3d,
            .layout = &layout_of<typename Given::value_type>(),
            .reads_image = std::is_const_v<Pixel>,
            .writes_image = !std::is_const_v<Pixel>,
            .is_normalized = Given::Traits::is_normalized};
  }
  static Argument argument(const Given& image) { return {.memory = &image.core_.memory()}; }
};

template <class Pixel, std::size_t Dimensions>
struct Passing<ReadWrite<Image<Pixel, Dimensions>>> : Passing<Image<Pixel, Dimensions>> {
  static_assert(!std::is_const_v<Pixel>, "clabi: a ReadWrite image is written; remove its const");
  static Parameter parameter() {
    Parameter both = Passing<Image<Pixel, Dimensions>>::parameter();
    both.reads_image = true;
    return both;
  }
};

template <>
struct Passing<Sampler> {
  using Given = Sampler;
  static Parameter parameter() { return {Parameter::Kind::sampler, &layout_of<std::uint32_t>()}; }
  static Argument argument(const Sampler& sampler) { return {.value = sampler.state_.get()}; }
};

}  // namespace detail
}  // namespace clabi
