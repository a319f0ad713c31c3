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
  /// 4 by 4, by columns.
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
  /// Three floats a point.
  Buffer<float> points;
  /// One more than there are lines.
  Buffer<std::uint64_t> offsets;
  Buffer<LineSummary> summaries;
  /// In the order of TraceOptions::attributes, each one once.
  std::vector<Buffer<float>> attributes;
  Transform to_world;
  /// When the buffers are complete. A Tracer on your queue may return before that.
  Event done;

  /// Waits for `done`, and reads the offsets.
  LineStrips strips() const;

 private:
  friend class detail::DeviceTracer;
  detail::MadeBuffers made_;
};

/// The lines do not fit a buffer of yours. None of yours was written to.
class BufferTooSmall : public InputError {
 public:
  BufferTooSmall(const std::string& message, std::size_t points)
      : InputError(Message{.code = "buffer_too_small", .words = message}), point_count(points) {}

  /// How many points the lines have.
  std::size_t point_count;
};

}  // namespace clabi
