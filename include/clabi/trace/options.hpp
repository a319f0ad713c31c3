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

enum class Direction { forward, backward, both };

/// Of order 1, 2, 4 and 5. The last is Dormand and Prince's.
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

/// On a lonlat field this is a circle, with its centre and its radius in degrees.
struct Sphere {
  Point center{};
  double radius = 0;
};

/// Where one of the field's arrays, of one component, is below or above a value.
struct Threshold {
  enum Side { below, above };

  std::string array;
  Side side = below;
  double value = 0;
};

/// What a Tracer may take of each device.
struct DeviceLimits {
  /// Bytes. By default, what the device has. A field that passes it is traced block by block, to
  /// the same lines. Lines may take 256 MB of a GPU or 1 GB of a CPU, whatever is left for them.
  std::optional<std::size_t> memory{};
};

/// Steps and errors are in cells: each axis is measured in its own spacing. The limits hold for
/// each direction.
struct TraceOptions {
  Direction direction = Direction::both;
  Integrator integrator = Integrator::rk4;

  /// Steps adapt so that each one's error stays below the tolerance. The defaults are 5e-5, and
  /// steps from 0.001 to 1.
  std::optional<double> tolerance{};
  std::optional<double> min_step{};
  std::optional<double> max_step{};
  /// Instead: steps of this one length.
  std::optional<double> step{};
  /// Instead: advance dx/dt = v by this time.
  std::optional<double> time_step{};

  /// Arc length in world units. With neither limit given, it is two diagonals of the grid.
  std::optional<double> max_length{};
  /// By default, ample for the length.
  std::optional<std::uint32_t> max_steps{};
  /// A line ends where the speed is at or below this.
  double min_speed = 0;
  /// Lines end on this box, or on the grid's edge if that comes first.
  std::optional<Box> bounds{};
  /// For each of the grid's axes. The lines' coordinates are not wrapped.
  std::array<Periodic, 3> periodic{};
  /// A line ends when it has gone round a closed loop.
  bool stop_at_loops = false;

  /// Any of "time", "arc_length", "speed", "velocity", "vorticity" and the field's arrays.
  std::vector<std::string> attributes{};
  /// Keeps just the first and the last point of each line.
  bool ends_only = false;

  /// The hooks run on the thread that traces. This one is told of each choice that was made for
  /// you.
  std::function<void(const std::string&)> on_note{};
  /// Told between launches of the part that is done, which rises to 1.
  std::function<void(double)> on_progress{};
  /// Asked between launches. If it says yes, the call throws Cancelled.
  std::function<bool()> is_cancelled{};
  /// Told of what may make the lines other than you expect, such as seeds that do not move.
  std::function<void(const std::string&)> on_warning{};
  /// Told of the notes and the warnings, as data.
  std::function<void(const Message&)> on_message{};

  /// A line ends this long after its seed. Durations are in the vectors' unit of time. With this
  /// limit, there is none on length by default.
  std::optional<double> max_time{};

  /// The rest is for a FieldSeries, and its times are in the unit of FieldSeries::times(). By
  /// default lines run forward from the first snapshot, or backward from the last.
  std::optional<double> start_time{};
  /// All lines end at this time, whenever they were released.
  std::optional<double> end_time{};
  /// A time for each seed, in place of `start_time`.
  std::vector<double> release_times{};
  /// Releases all the seeds again after each such duration, until the end. Of n seeds, release r
  /// gives the lines from r * n on. Without an `end_time`, all end `max_time` after the start.
  std::optional<double> release_every{};
  /// Lines have their points this far apart in time, and not after each step.
  std::optional<double> record_every{};
  /// Line i joins the particles of seed i where they are at the end, with the newest first. By
  /// default each seed releases 200.
  bool streaklines = false;

  /// A line ends exactly where it first meets any of up to four spheres and three thresholds. It
  /// may start on a sphere.
  std::vector<std::variant<Sphere, Threshold>> stop_at{};
  /// Lines keep only the points at which they cross this, either way, and not their seeds.
  std::optional<Section> section{};
  /// A line ends after this many crossings. The default length is then ample for them.
  std::optional<std::uint32_t> max_crossings{};
};

}  // namespace clabi
