#include <clabi/io.hpp>
#include <clabi/trace.hpp>
#include <cmath>

int main() {
  const clabi::Grid grid{.shape = {33, 33, 1}, .origin = {-16, -16, 0}};
  const clabi::VectorField field(grid, [](const clabi::Point& p) {
    return clabi::Point{-p[1], p[0], 0};
  });
  clabi::Tracer tracer(clabi::Device::best(), field);  // uploads once
  const std::vector<clabi::Point> seeds{{5, 0, 0}, {10, 0, 0}};
  const clabi::Streamlines lines = tracer.trace(seeds, {.max_length = 20});
  clabi::write_lines("circles.vtp", lines);

  const clabi::Point end = lines.world_line(1).back();
  return std::hypot(end[0] - 10 * std::cos(2), end[1] - 10 * std::sin(2)) < 1e-3 ? 0 : 1;
}
