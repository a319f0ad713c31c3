// An application that has its own OpenCL objects and its own arrays, and lends both to clabi.

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <clabi/trace.hpp>
#include <cmath>

namespace {

struct Node {
  double pressure;
  double u;
  double v;
};

constexpr std::size_t side = 33;

void turn_at(double rate, std::vector<Node>& nodes) {
  for (std::size_t j = 0; j < side; ++j) {
    for (std::size_t i = 0; i < side; ++i) {
      nodes[i + side * j].u = -rate * (static_cast<double>(j) - 16);
      nodes[i + side * j].v = rate * (static_cast<double>(i) - 16);
    }
  }
}

bool is_at_angle(const clabi::Point& point, double angle) {
  return std::hypot(point[0] - 10 * std::cos(angle), point[1] - 10 * std::sin(angle)) < 1e-3;
}

}  // namespace

int main() {
  const cl::Device id(clabi::Device::best().id(), true);
  const cl::Context context(id);
  const cl::CommandQueue commands(context, id);
  const cl::Buffer vertices(context, CL_MEM_READ_WRITE, 1U << 20U);
  std::vector<Node> nodes(side * side);
  turn_at(1, nodes);

  const clabi::Device device(context(), id());
  const clabi::Queue queue(device, commands());

  const clabi::Grid grid{.shape = {side, side, 1}, .origin = {-16, -16, 0}};
  const std::vector<clabi::Point> seeds{{10, 0, 0}};
  const clabi::TraceOptions options{.direction = clabi::Direction::forward, .max_length = 20};

  const clabi::ArrayView u(&nodes[0].u, sizeof(Node));
  const clabi::ArrayView v(&nodes[0].v, sizeof(Node));
  const auto field = clabi::VectorField::view(grid, {u, v, {}});
  clabi::Tracer tracer(queue, field);

  clabi::Pending<clabi::Streamlines> pending = tracer.start(seeds, options);
  // Draw frames until pending.is_done(). Assigning another trace to it cancels this one.
  const clabi::Streamlines before = pending.get();

  turn_at(-1, nodes);
  tracer.set_field(field);

  clabi::DeviceStreamlines lines;
  lines.points = clabi::Buffer<float>::adopt(device, vertices());
  tracer.trace_into(lines, seeds, options);
  const clabi::LineStrips strips = lines.strips();

  clabi::LocalPoint end{};
  const auto last = static_cast<std::size_t>(strips.firsts[0] + strips.counts[0] - 1);
  commands.enqueueReadBuffer(vertices, CL_TRUE, last * sizeof end, sizeof end, &end);
  return is_at_angle(before.world_line(0).back(), 2) && is_at_angle(lines.to_world(end), -2) ? 0
                                                                                             : 1;
}
