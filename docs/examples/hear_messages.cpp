#include <clabi/trace.hpp>
#include <iostream>

int main() {
  const clabi::VectorField field({.shape = {33, 33, 1}}, [](const clabi::Point& p) {
    return clabi::Point{16 - p[1], p[0] - 16, 0};
  });
  clabi::Tracer tracer(clabi::Device::best(), field);
  const std::vector<clabi::Point> seeds{{20, 16, 0}, {99, 16, 0}};

  bool has_stray_seeds = false;
  clabi::TraceOptions options{.max_length = 20};
  options.on_message = [&](const clabi::Message& message) {
    if (message.code == "seeds_outside") has_stray_seeds = true;
    std::cerr << message.text([](const clabi::Option& o) { return '[' + o.name + ']'; }) << '\n';
  };
  tracer.trace(seeds, options);
  return has_stray_seeds ? 0 : 1;
}
