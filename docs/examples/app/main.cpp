#include <clabi/compute.hpp>
#include <clabi/trace.hpp>
#include <cmath>

#include "kernels.hpp"
#include "shear.h"

int main() {
  const clabi::Device device = clabi::Device::best();
  const clabi::Kernel<Shear, clabi::Buffer<float>> fill(device, kernels::shear_cl, "fill",
                                                        {.hand_written = true});
  const clabi::Grid grid{.shape = {8, 8, 1}};
  const clabi::Buffer<float> xyz(device, 3 * 8 * 8);
  fill(clabi::Range{8, 8}, Shear{.rate = 1, .drift = -3}, xyz);

  // Below y = 3 the flow runs to the left, and above it to the right.
  clabi::Tracer tracer(device, clabi::VectorField(grid, xyz.read()));
  const std::vector<clabi::Point> seeds{{4, 1, 0}, {4, 6, 0}};
  const clabi::Streamlines lines = tracer.trace(seeds);
  const double left = lines.world_line(0).back()[0];
  const double right = lines.world_line(1).back()[0];
  return std::abs(left) < 1e-4 && std::abs(right - 7) < 1e-4 ? 0 : 1;
}
