#include <clabi/trace.hpp>
#include <cmath>
#include <vector>

int main() {
  // The flow speeds up along x, and carries a particle by 8 in all.
  const clabi::Grid grid{.shape = {11, 3, 3}};
  const auto flow_at = [&](double time) {
    return clabi::VectorField(grid, [=](const clabi::Point&) { return clabi::Point{time, 0, 0}; });
  };
  const std::vector<double> times{0, 1, 4};
  const std::vector<clabi::Point> seeds{{1, 1, 1}};
  const clabi::Device device = clabi::Device::best();

  const clabi::FieldSeries series(times, [&](std::size_t i) { return flow_at(times[i]); });
  clabi::Tracer tracer(device, series);
  const clabi::Streamlines paths = tracer.trace(seeds, {.record_every = 0.5});

  clabi::LiveTrace live(device, seeds);
  for (const double time : times) live.push(time, flow_at(time));
  const clabi::Streamlines same = live.finish();

  const double error =
      std::hypot(paths.world_line(0).back()[0] - 9, same.world_line(0).back()[0] - 9);
  return error < 1e-4 && paths.points().size() == 9 ? 0 : 1;
}
