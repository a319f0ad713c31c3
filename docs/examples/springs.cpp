#include <clabi/compute.hpp>
#include <iostream>
#include <string>
#include <vector>

struct Spring {
  float stiffness;
  clabi::float3 rest;
};

const char* const source = R"(
  kernel void pull(Spring spring, global float3* points) {
    const size_t i = get_global_id(0);
    points[i] += spring.stiffness * (spring.rest - points[i]);
  })";

int main() {
  const clabi::Device device = clabi::Device::best();
  const clabi::Buffer<clabi::float3> points(device, std::vector<clabi::float3>{{0, 0, 0}});

  const clabi::Kernel<Spring, clabi::Buffer<clabi::float3>> pull(device, source, "pull");
  pull(clabi::Range{points.size()}, Spring{0.5F, {2, 4, 6}}, points);

  const clabi::float3 moved = points.read()[0];
  std::cout << "moved to " << moved.x << ' ' << moved.y << ' ' << moved.z << '\n';
  std::cout << clabi::opencl_declarations<Spring>();

  const std::string swapped = "typedef struct { float3 rest; float stiffness; } Spring;";
  try {
    const clabi::Kernel<Spring, clabi::Buffer<clabi::float3>> wrong(device, swapped + source,
                                                                    "pull", {.hand_written = true});
  } catch (const clabi::LayoutError& error) {
    std::cout << error.what() << '\n';
    return moved == clabi::float3{1, 2, 3} ? 0 : 1;
  }
  return 1;
}
