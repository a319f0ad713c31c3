// Sums of absolute differences between the blocks of two images, at several displacements, with
// sampling that wraps around.
//
// The mistake: integer pixels are read as floats, and the garbage is converted back into sums
// near 2^31. The kernel is refused when it is built.

#include <clabi/compute.hpp>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <vector>

#include "example.hpp"

constexpr int width = 640;
constexpr int height = 480;
constexpr int block = 16;

const char* const source = R"(
  kernel void match(read_only image2d_t first, read_only image2d_t second, sampler_t wrapping,
                    int block, int2 displacement, global uint* sums) {
    // Ids are unsigned, so they become ints before a negative displacement meets them.
    const int2 corner = block * (int2)(get_global_id(0), get_global_id(1));
    const float2 size = convert_float2(get_image_dim(first));
    uint sum = 0;
    for (int i = 0; i < block * block; ++i) {
      const float2 here = convert_float2(corner + (int2)(i % block, i / block)) + 0.5f;
      const int a = read_imageui(first, wrapping, here / size).x;
      const int b = read_imageui(second, wrapping, (here + convert_float2(displacement)) / size).x;
      sum += abs(a - b);
    }
    sums[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
  })";

using Pixels = std::vector<std::uint8_t>;

std::vector<std::uint32_t> sums_on_host(const Pixels& first, const Pixels& second, clabi::int2 by) {
  const auto at = [](int x, int y) {
    return static_cast<unsigned>((y + height) % height * width + (x + width) % width);
  };
  std::vector<std::uint32_t> sums(width / block * (height / block));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      sums[static_cast<unsigned>(y / block * (width / block) + x / block)] +=
          static_cast<std::uint32_t>(std::abs(first[at(x, y)] - second[at(x + by.x, y + by.y)]));
    }
  }
  return sums;
}

bool block_matching(bool mistake) {
  std::minstd_rand random;
  Pixels first(width * height);
  Pixels second(width * height);
  for (Pixels* pixels : {&first, &second}) {
    for (std::uint8_t& pixel : *pixels) pixel = static_cast<std::uint8_t>(random());
  }
  std::string text = source;
  if (mistake) text.replace(text.find("read_imageui"), 12, "read_imagef");

  using Image = clabi::Image2D<const std::uint8_t>;
  const clabi::Device device = clabi::Device::best();
  const clabi::Kernel<Image, Image, clabi::Sampler, int, clabi::int2, clabi::PerItem<std::uint32_t>>
      match(device, text, "match");
  const Image first_image(device, {width, height}, first);
  const Image second_image(device, {width, height}, second);
  const clabi::Sampler wrapping(device,
                                {.normalized = true, .addressing = clabi::Addressing::repeat});
  const clabi::Buffer<std::uint32_t> sums(device, width / block * (height / block));

  bool right = true;
  for (const clabi::int2 by : {clabi::int2{0, 0}, {-7, 3}, {5, -16}, {-33, -21}}) {
    match(clabi::Range{width / block, height / block}, first_image, second_image, wrapping, block,
          by, sums);
    right = right && sums.read() == sums_on_host(first, second, by);
  }
  return right;
}

int main(int argc, char** argv) { return run_example(argc, argv, block_matching); }
