// One row a point, with the shortest digits that give the same double back.

#include <fmt/compile.h>
#include <fmt/format.h>

#include "io/formats.hpp"

namespace clabi::detail {
namespace {

/// Empty unless the line ends at this point. A line of one point shows its forward end.
std::string_view reason_at(const LineSummary& summary, std::size_t index, std::size_t size) {
  const bool forward = summary.forward != Reason::not_traced;
  if (index + 1 == size) return to_string(forward ? summary.forward : summary.backward);
  const bool both = forward && summary.backward != Reason::not_traced;
  return both && index == 0 ? to_string(summary.backward) : "";
}

}  // namespace

void write_csv(OutputFile& file, const Streamlines& lines) {
  file.write("seed,x,y,z,reason\n");
  fmt::memory_buffer row;
  for (std::size_t seed = 0; seed < lines.size(); ++seed) {
    const auto line = lines.line(seed);
    for (std::size_t i = 0; i < line.size(); ++i) {
      const Point p = lines.to_world()(line[i]);
      row.clear();
      fmt::format_to(fmt::appender(row), FMT_COMPILE("{},{},{},{},{}\n"), seed, p[0], p[1], p[2],
                     reason_at(lines.summaries()[seed], i, line.size()));
      file.write({row.data(), row.size()});
    }
  }
}

}  // namespace clabi::detail
