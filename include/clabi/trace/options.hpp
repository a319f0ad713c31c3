#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clabi/field/geometry.hpp"
#include "clabi/field/section.hpp"
#include "clabi/message.hpp"

namespace clabi {

/// Which way lines run from their seeds: with the flow, against it, or both.
enum class Direction { forward, backward, both };

/// Runge-Kutta methods of order 1, 2, 4 and 5. The last is Dormand-Prince.
enum class Integrator { euler, rk2, rk4, rk45 };

/// Whether an axis wraps around, and how its vectors are stored.
enum class Periodic {
  no,
  /// As `repeated` if the last layer of vectors equals the first, and otherwise as `distinct`.
  detect,
  /// The last point is the first one again.
  repeated,
  /// The first point follows the last after one more cell, as spectral codes write it.
  distinct,
};

/// A surface for TraceOptions::stop_at. On a lonlat field it is a circle, with its centre and its
/// radius in degrees.
struct Sphere {
  Point center{};
  double radius = 0;
};

/// A condition for TraceOptions::stop_at: a scalar array of the field is below or above a value.
struct Threshold {
  enum Side { below, above };

  std::string array;
  Side side = below;
  double value = 0;
};

/// Limits what a Tracer may use of each device.
struct DeviceLimits {
  /// The limit in bytes, which defaults to the device's memory. A larger field is traced block by
  /// block, and gives the same lines. The lines may always use 256 MB of a GPU or 1 GB of a CPU,
  /// even if that exceeds the limit.
  std::optional<std::size_t> memory{};
};

/// How to trace. Steps and errors are in cells, so each axis is measured in its own spacing. The
/// limits apply to each direction separately.
struct TraceOptions {
  Direction direction = Direction::both;
  Integrator integrator = Integrator::rk4;

  /// Steps adapt so that each one's error stays below the tolerance. The defaults are 5e-5, and
  /// steps from 0.001 to 1.
  std::optional<double> tolerance{};
  std::optional<double> min_step{};
  std::optional<double> max_step{};
  /// Takes fixed steps of this length instead.
  std::optional<double> step{};
  /// Integrates dx/dt = v with this fixed time step instead.
  std::optional<double> time_step{};

  /// The limit on arc length, in world units. If you limit neither length, steps nor time, it is
  /// twice the grid's diagonal.
  std::optional<double> max_length{};
  /// The limit on steps. The default is ample for the length.
  std::optional<std::uint32_t> max_steps{};
  /// A line ends where the speed is at or below this.
  double min_speed = 0;
  /// Lines end on this box, or on the grid's edge if that comes first.
  std::optional<Box> bounds{};
  /// Which of the grid's axes wrap around. The lines' coordinates are not wrapped.
  std::array<Periodic, 3> periodic{};
  /// A line ends when it has gone round a closed loop.
  bool stop_at_loops = false;

  /// The values to record at each point: any of "time", "arc_length", "speed", "velocity",
  /// "vorticity" and the field's arrays.
  std::vector<std::string> attributes{};
  /// Keeps just the first and the last point of each line.
  bool ends_only = false;

  /// Called with a note on each choice that clabi made for you. Like all the callbacks, it runs on
  /// the thread that traces.
  std::function<void(const std::string&)> on_note{};
  /// Called between launches with the fraction that is done, which rises to 1.
  std::function<void(double)> on_progress{};
  /// Called between launches. If it returns true, the trace throws Cancelled, and the tracer can be
  /// used again.
  std::function<bool()> is_cancelled{};
  /// Called with a warning about anything unexpected, such as seeds that do not move.
  std::function<void(const std::string&)> on_warning{};
  /// Called with both notes and warnings, as data.
  std::function<void(const Message&)> on_message{};

  /// A line ends this long after its seed. Durations are in the vectors' unit of time. With this
  /// limit, there is none on length by default.
  std::optional<double> max_time{};

  /// When the seeds are released. This and the next five options are for a FieldSeries, and times
  /// are in the unit of FieldSeries::times(). By default lines run forward from the first snapshot,
  /// or backward from the last.
  std::optional<double> start_time{};
  /// All lines end at this time, whenever they were released.
  std::optional<double> end_time{};
  /// A time for each seed, in place of `start_time`.
  std::vector<double> release_times{};
  /// Releases all the seeds again at this interval. With n seeds, the lines of release r begin at
  /// index r * n. Without an `end_time`, all lines end `max_time` after the start.
  std::optional<double> release_every{};
  /// Lines have their points this far apart in time, and not after each step.
  std::optional<double> record_every{};
  /// If true, line i joins the final positions of the particles from seed i, with the newest first.
  /// By default each seed releases 200 particles.
  bool streaklines = false;

  /// A line ends exactly where it first meets any of up to four spheres and three thresholds. It
  /// may start on a sphere.
  std::vector<std::variant<Sphere, Threshold>> stop_at{};
  /// Lines keep only the points where they cross this plane, in either direction. A seed is not a
  /// crossing.
  std::optional<Section> section{};
  /// A line ends after this many crossings. The default length is then ample for them.
  std::optional<std::uint32_t> max_crossings{};
};

}  // namespace clabi
