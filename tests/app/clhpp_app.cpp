// An application with its own CLHPP, under settings that the test gives. Built without
// optimisation, it has a copy of every inline function for the linker to choose.

#include <CL/opencl.hpp>
#include <clabi/compute.hpp>
#include <clabi/trace.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>

namespace {

#ifdef CL_HPP_ENABLE_EXCEPTIONS
constexpr bool clhpp_throws = true;
#else
constexpr bool clhpp_throws = false;
#endif

void require(bool holds, const char* what) {
  if (holds) return;
  std::cout << "untrue: " << what << '\n';
  std::exit(1);
}

template <class Error, class Work>
bool throws(const Work& work) {
  try {
    work();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// Each side makes the same failing calls, and must see them fail in its own way.
void check_errors(const cl::Context& context, const cl::Device& id, const clabi::Device& device) {
  const cl::Program broken(context, "no kernel");
  require(throws<std::exception>([&] { broken.build({id}); }) == clhpp_throws,
          "the app's failed build behaves as it chose");
  require(throws<clabi::BuildError>([&] { clabi::Program(device, "no kernel"); }),
          "clabi's failed build throws BuildError");

  const char* source = "kernel void k() {}";
  const cl::Program program(context, source, true);
  require(throws<std::exception>([&] { cl::Kernel(program, "absent"); }) == clhpp_throws,
          "the app's missing kernel behaves as it chose");
  require(throws<clabi::InputError>([&] { clabi::Kernel<>(device, source, "absent"); }),
          "clabi's missing kernel throws InputError");
}

void check_tracing(const cl::Context& context, const cl::Device& id, const clabi::Device& device) {
  const cl::CommandQueue tracing(context, id);
  const cl::CommandQueue drawing(context, id);
  std::vector<clabi::LocalPoint> points(64);
  const std::size_t bytes = points.size() * sizeof(clabi::LocalPoint);
  const cl::Buffer vertices(context, CL_MEM_WRITE_ONLY, bytes);

  const double east = 1;
  const clabi::ArrayView u(&east, 0);
  clabi::Tracer tracer(clabi::Queue(device, tracing()),
                       clabi::VectorField::view({.shape = {4, 4, 1}}, {u, {}, {}}));
  clabi::DeviceStreamlines lines;
  lines.points = clabi::Buffer<float>::adopt(device, vertices());
  tracer.trace_into(lines, std::vector<clabi::Point>{{1, 2, 0}});

  const std::vector after{cl::Event(lines.done.handle(), true)};
  drawing.enqueueReadBuffer(vertices, CL_TRUE, 0, bytes, points.data(), &after);
  const clabi::Point end = lines.to_world(points.at(lines.point_count - 1));
  require(std::hypot(end[0] - 3, end[1] - 2) < 1e-5, "the line ends on the grid's east edge");
}

}  // namespace

int main() {
  const cl::Device id(clabi::Device::best().id(), true);
  const cl::Context context(id);
  const clabi::Device device(context(), id());
  check_errors(context, id, device);
  check_tracing(context, id, device);
  std::cout << "all held\n";
}
