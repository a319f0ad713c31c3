// Run it in the folder that holds tutorial/vortices.csv.
#include <clabi/io.hpp>
#include <clabi/trace.hpp>
#include <iostream>

int main() {
  const clabi::VectorField field = clabi::read_field("vortices.csv");
  clabi::Tracer tracer(clabi::Device::best(), field);
  clabi::write_lines("lines.vtp", tracer.trace(clabi::random_seeds(field, 1000)));

  const std::vector<clabi::Point> seeds{{3, 1, 0}, {3, 2, 0}};
  const clabi::Streamlines lines =
      tracer.trace(seeds, {.stop_at_loops = true, .attributes = {"speed"}});
  for (const clabi::LineSummary& line : lines.summaries()) {
    std::cout << clabi::to_string(line.forward) << '\n';
  }
  clabi::write_picture("two.svg", lines, field.bounds(), {.field = field});
}
