#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "clabi/field/field_series.hpp"
#include "clabi/field/line_sink.hpp"
#include "clabi/field/streamlines.hpp"
#include "clabi/field/vector_field.hpp"
#include "clabi/trace/device_lines.hpp"
#include "clabi/trace/options.hpp"
#include "clabi/trace/parameters.hpp"
#include "clabi/trace/pending.hpp"

namespace clabi {

namespace detail {
struct TracerAccess;
}

/// Traces one field. It serves one thread at a time, and keeps its working memory
/// from call to call.
class Tracer {
 public:
  /// Uploads the field. A CPU reads it where it is.
  Tracer(const Device& device, const VectorField& field, const DeviceLimits& limits = {});
  /// The same on an application's queue, where all its commands then go.
  Tracer(const Queue& queue, const VectorField& field, const DeviceLimits& limits = {});

  /// Lines for host memory or a sink are shared among the devices by their speed, and all else is
  /// left to the first. It leaves out what adds no speed, such as a second driver for the CPU.
  Tracer(const std::vector<Device>& devices, const VectorField& field,
         const DeviceLimits& limits = {});

  /// The same for a flow that changes. Its lines are pathlines, and each trace reads the snapshots
  /// that it passes.
  Tracer(const Device& device, const FieldSeries& series, const DeviceLimits& limits = {});
  Tracer(const Queue& queue, const FieldSeries& series, const DeviceLimits& limits = {});
  Tracer(const std::vector<Device>& devices, const FieldSeries& series,
         const DeviceLimits& limits = {});

  /// Takes the kernel's own description of a grid, and three floats a point with x fastest. The
  /// lines' points are then world coordinates as they are.
  Tracer(const Device& device, const UniformGridInfo& grid, std::span<const float> xyz);

  Tracer(Tracer&& other) noexcept;
  Tracer& operator=(Tracer&& other) noexcept;
  ~Tracer();

  /// The first of the devices.
  const Device& device() const;
  std::vector<Device> devices() const;

  /// Replaces the field, and keeps the kernels and the working memory.
  void set_field(const VectorField& field);
  void set_series(const FieldSeries& series);

  /// Builds the kernels for these options now, which the first trace would do otherwise.
  void prepare(const TraceOptions& options);

  /// Seeds are world positions. After each trace, `on_warning` and `on_message` are told of seeds
  /// that are outside or do not move, and of lines that were cut short.
  Streamlines trace(std::span<const Point> seeds, const TraceOptions& options = {});
  Streamlines trace(std::span<const Point> seeds, const GenerationParameters& parameters,
                    Direction direction);

  /// These reuse the memory of `lines`, which is much faster than new memory.
  void trace_into(Streamlines& lines, std::span<const Point> seeds,
                  const TraceOptions& options = {});
  void trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                  const TraceOptions& options = {});

  /// Hands the lines to `sink` batch by batch, so that they need not fit in memory together. It
  /// does not finish the sink.
  void trace_into(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options = {});

  /// These copy the seeds, return at once, and trace on a thread of the tracer's, where the hooks
  /// then run. Traces run in the order of starting, and every other call waits for them first. The
  /// tracer's end cancels them.
  Pending<Streamlines> start(std::span<const Point> seeds, const TraceOptions& options = {});
  Pending<DeviceStreamlines> start_into(DeviceStreamlines lines, std::span<const Point> seeds,
                                        const TraceOptions& options = {});

  /// The values that lines would have at `points`, with the components of each together. `name` is
  /// "velocity", "speed", "vorticity" or one of the field's arrays. A point that is outside or in
  /// an invalid cell gives NaN. A series is sampled at `time`, by default its first.
  std::vector<float> sample(std::span<const Point> points, const std::string& name = "velocity",
                            std::optional<double> time = {});

  /// One line's steps as the kernel logs them: position, speed, step, error, rejections, and why
  /// each direction ends.
  std::vector<std::string> explain(const Point& seed, const TraceOptions& options = {});

 private:
  friend struct detail::TracerAccess;
  explicit Tracer(std::shared_ptr<detail::Team> team);
  template <class Lines>
  Pending<Lines> start_filling(Lines lines, std::span<const Point> seeds,
                               const TraceOptions& options);
  detail::SharedTeam team_;
};

}  // namespace clabi
