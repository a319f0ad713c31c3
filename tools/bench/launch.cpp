// Times a launch through clabi against the same calls made with CLHPP.

#include <fmt/format.h>

#include <algorithm>

#include "clabi/compute.hpp"
#include "clabi/trace/parameters.hpp"
#include "common/stopwatch.hpp"
#include "common/tool.hpp"
#include "compute/program/build.hpp"

namespace clabi::tools {
namespace {

constexpr int launches = 200;
constexpr int turns = 301;
constexpr std::size_t items = 64;

constexpr const char* source = R"(
  kernel void touch(GenerationParameters parameters, UniformGridInfo grid, int shift, global float* out) {
    out[get_global_id(0)] = parameters.maxLength + grid.spacingX + shift;
  })";

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

int run() {
  const Device device = Device::best();
  const Queue queue = Queue::default_for(device);
  const Buffer<float> out(device, items);
  const GenerationParameters parameters{};
  const UniformGridInfo grid{};
  const Kernel<GenerationParameters, UniformGridInfo, int, Buffer<float>> typed(device, source,
                                                                                "touch");

  const std::string declared =
      opencl_declarations<GenerationParameters, UniformGridInfo>() + source;
  cl::Kernel raw(detail::build_or_load(device, {declared, ""}).program, "touch");
  const cl::CommandQueue raw_queue(queue.handle(), true);
  const cl::Buffer raw_out(out.handle(), true);
  const auto launch_raw = [&](int shift) {
    if ((raw.setArg(0, parameters) | raw.setArg(1, grid) | raw.setArg(2, shift) |
         raw.setArg(3, raw_out) |
         raw_queue.enqueueNDRangeKernel(raw, cl::NullRange, {items}, {items})) != CL_SUCCESS) {
      throw DeviceError("the raw launch failed");
    }
  };
  const auto launch_typed = [&](int shift) {
    typed(Range{items}.in_groups_of(items), parameters, grid, shift, out);
  };
  const auto microseconds = [&](const auto& launch) {
    Stopwatch watch;
    for (int i = 0; i < launches; ++i) launch(i);
    queue.finish();
    return 1e6 * watch.lap() / launches;
  };

  // They take turns, so that a change in the machine's load meets both.
  std::vector<double> raw_times;
  std::vector<double> ratios;
  for (int turn = 0; turn < turns; ++turn) {
    raw_times.push_back(microseconds(launch_raw));
    ratios.push_back(microseconds(launch_typed) / raw_times.back());
  }
  fmt::print(
      "A launch with two structs, a scalar and a buffer on {}\n"
      "CLHPP takes {:.2f} us, and clabi {:.3f} times that; the target is 1.10\n",
      device.description(), median(raw_times), median(ratios));
  return done;
}

}  // namespace
}  // namespace clabi::tools

int main() { return clabi::tools::run_tool("clabi-bench-launch", clabi::tools::run); }
