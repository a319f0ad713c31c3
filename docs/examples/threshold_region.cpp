// Thresholds a rectangle of a large image with padded rows. The rectangle is a struct, and its
// size is no multiple of the groups.
//
// The mistake: a flag that was never set leaves the right edge at 0, and the width negative.

#include <clabi/compute.hpp>
#include <cstdint>
#include <vector>

#include "example.hpp"

struct Rectangle {
  int left, top, right, bottom;
};

const char* const source = R"(
  kernel void threshold(Rectangle region, int pitch, uchar level, global uchar* image) {
    const size_t at = (region.top + get_global_id(1)) * pitch + region.left + get_global_id(0);
    image[at] = image[at] > level ? 255 : 0;
  })";

bool threshold_region(bool mistake) {
  constexpr int width = 10000;
  constexpr int height = 7096;
  constexpr int pitch = 10240;
  const bool to_right_edge = !mistake;
  const Rectangle region{4854, 0, to_right_edge ? width : 0, height};

  std::vector<std::uint8_t> pixels(std::size_t{pitch} * height);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<std::uint8_t>(i % 251);

  const clabi::Device device = clabi::Device::best();
  const clabi::Kernel<Rectangle, int, std::uint8_t, clabi::Buffer<std::uint8_t>> threshold(
      device, source, "threshold");
  const clabi::Buffer<std::uint8_t> image(device, pixels);
  threshold(
      clabi::Range{region.right - region.left, region.bottom - region.top}.in_groups_of(32, 32),
      region, pitch, 127, image);

  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto column = static_cast<int>(i % pitch);
    if (column >= region.left && column < region.right) pixels[i] = pixels[i] > 127 ? 255 : 0;
  }
  return image.read() == pixels;
}

int main(int argc, char** argv) { return run_example(argc, argv, threshold_region); }
