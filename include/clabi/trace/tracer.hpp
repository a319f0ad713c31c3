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

/// Keeps one field on a device, and traces lines through it. It keeps its kernels and working
/// memory from call to call. Only one thread at a time may use it.
class Tracer {
 public:
  /// Uploads the field. A CPU reads interleaved floats in place.
  Tracer(const Device& device, const VectorField& field, const DeviceLimits& limits = {});
  /// Puts all the tracer's commands on your application's queue.
  Tracer(const Queue& queue, const VectorField& field, const DeviceLimits& limits = {});

  /// Shares the seeds among the devices by their speed, when lines go to the host or to a sink. The
  /// first device does all other work. Devices that add no speed, such as a second driver for the
  /// same CPU, are left out.
  Tracer(const std::vector<Device>& devices, const VectorField& field,
         const DeviceLimits& limits = {});

  /// These three take a flow that changes. The lines are then pathlines, and each trace reads the
  /// snapshots that it needs.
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

  /// These replace the field, and keep the kernels and the working memory. The grid may differ.
  /// Call set_field() after changing the memory of a view.
  void set_field(const VectorField& field);
  void set_series(const FieldSeries& series);

  /// Builds the kernels for these options now, so that the first trace need not wait for them.
  void prepare(const TraceOptions& options);

  /// Traces a line from each seed. Seeds are world positions. Afterwards, `on_warning` and
  /// `on_message` report seeds that are outside or do not move, and lines that were cut short.
  Streamlines trace(std::span<const Point> seeds, const TraceOptions& options = {});
  Streamlines trace(std::span<const Point> seeds, const GenerationParameters& parameters,
                    Direction direction);

  /// Like trace(), but these reuse the memory of `lines`, which is much faster than allocating it.
  /// For a GPU, the first reuse pins that memory, so that later calls transfer at the speed of the
  /// bus.
  void trace_into(Streamlines& lines, std::span<const Point> seeds,
                  const TraceOptions& options = {});
  void trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                  const TraceOptions& options = {});

  /// Passes the lines to `sink` batch by batch, so that they need not fit in memory together. Call
  /// the sink's finish() yourself afterwards.
  void trace_into(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options = {});

  /// These copy the seeds, return at once, and trace on the tracer's own thread, where the
  /// callbacks then run. Traces run in the order of starting, and every other call waits for them.
  /// Destroying the tracer cancels them.
  Pending<Streamlines> start(std::span<const Point> seeds, const TraceOptions& options = {});
  Pending<DeviceStreamlines> start_into(DeviceStreamlines lines, std::span<const Point> seeds,
                                        const TraceOptions& options = {});

  /// The values that lines would have at `points`, with the components of each together. `name` is
  /// "velocity", "speed", "vorticity" or one of the field's arrays. A point that is outside or in
  /// an invalid cell gives NaN. A series is sampled at `time`, by default its first.
  std::vector<float> sample(std::span<const Point> points, const std::string& name = "velocity",
                            std::optional<double> time = {});

  /// Returns one line's steps as the kernel logs them: position, speed, step, error, rejections,
  /// and why each direction ends.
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
