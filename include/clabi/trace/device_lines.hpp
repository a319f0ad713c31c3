#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "clabi/compute/event.hpp"
#include "clabi/error.hpp"
#include "clabi/field/streamlines.hpp"

namespace clabi {

namespace detail {
class DeviceTracer;

struct MadeBuffers {
  Buffer<float> points;
  Buffer<std::uint64_t> offsets;
  Buffer<LineSummary> summaries;
  std::vector<Buffer<float>> attributes;
};
}  // namespace detail

/// What glMultiDrawArrays and a vertex shader need, besides the points.
struct LineStrips {
  /// For each line, its first point and its number of points.
  std::vector<std::int32_t> firsts;
  std::vector<std::int32_t> counts;
  /// The transform to world coordinates, as a 4 by 4 matrix stored by columns.
  std::array<double, 16> to_world{};
};

/// Streamlines that stay in device memory, laid out as in Streamlines. Copies share the buffers.
///
/// A trace makes the buffers that are empty, and grows those that it made. One that you put here is
/// filled from its start and never replaced. Each may be longer than what it holds.
class DeviceStreamlines {
 public:
  std::size_t line_count = 0;
  std::size_t point_count = 0;
  /// Three floats for each point, in the grid's own frame.
  Buffer<float> points;
  /// The index of each line's first point, followed by the number of points.
  Buffer<std::uint64_t> offsets;
  Buffer<LineSummary> summaries;
  /// A buffer for each distinct name in TraceOptions::attributes, in that order.
  std::vector<Buffer<float>> attributes;
  Transform to_world;
  /// Finishes when the buffers are complete. A Tracer on your own queue may return before that,
  /// unless a callback for warnings makes it read the summaries.
  Event done;

  /// Waits for `done`, and reads the offsets.
  LineStrips strips() const;

 private:
  friend class detail::DeviceTracer;
  detail::MadeBuffers made_;
};

/// Thrown if the lines do not fit a buffer that you supplied. None of your buffers was written to.
class BufferTooSmall : public InputError {
 public:
  BufferTooSmall(const std::string& message, std::size_t points)
      : InputError(Message{.code = "buffer_too_small", .words = message}), point_count(points) {}

  /// How many points the lines have.
  std::size_t point_count;
};

}  // namespace clabi
