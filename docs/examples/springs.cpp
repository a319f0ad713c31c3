#include <clabi/compute.hpp>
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
  const clabi::Kernel<Spring, clabi::Buffer<clabi::float3>> pull(device, source, "pull");
  const clabi::Buffer<clabi::float3> points(device, std::vector<clabi::float3>{{0, 0, 0}});
  pull(clabi::Range{points.size()}, Spring{0.5F, {2, 4, 6}}, points);
  return points.read()[0] == clabi::float3{1, 2, 3} ? 0 : 1;
}
