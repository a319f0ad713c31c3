#pragma once

// The host's side of the geometry seam. cl/trace/geometry.cl is the kernels' side.

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "trace/attributes.hpp"
#include "trace/kernels/programs.hpp"

namespace clabi::detail {

class BlockCache;
struct LineData;

/// A device holds a series' first snapshot, the two that lines are between, and the next.
inline constexpr std::size_t resident_snapshots = 4;

/// How an axis wraps around. Both are 0 if it does not.
struct Period {
  std::size_t cells = 0;
  /// The length is in the local frame.
  double length = 0;
};

using Periods = std::array<Period, 3>;

/// What the rest of the tracer may know of a geometry. Reading more of a file can change it.
struct GeometryFacts {
  /// The kernels compute in a local frame. This is the world's length for one of its units.
  double length_unit = 1;
  /// The narrowest cell is about this wide in the local frame.
  float cell_width = 1;
  /// This is the greatest ratio of the widths of two cells that touch.
  double steepest_change = 1;
  /// The grid's bounding box has this diagonal in the world.
  double diagonal = 0;
  /// A line can start at this point of the world.
  Point inner_point{};

  /// As pace_of.
  double pace = 1;
  /// The kernels' points are on a globe, and only to_chart() makes them the field's own.
  bool is_embedded = false;
  /// Lines search for their next cell, but so seldom that most do it only where they end.
  bool seldom_searches = false;

  /// The vectors are held as floats. This is the world's speed for a float of 1.
  double speed_unit = 1;
  float largest_component = 0;
  /// As Units::vectorScale.
  float vector_scale = 1;
  /// All the vectors have been seen.
  bool is_surveyed = true;
  bool may_be_invalid = false;
  /// The vectors are on the device in blocks, and not all at once.
  bool is_paged = false;
  /// The device has this much memory left for all that a batch needs.
  std::size_t bytes_for_lines = 0;
};

/// The last lines of a LineData, one for each seed.
struct LinesInHand {
  LineData& data;
  std::span<const Point> seeds;
};

/// One field on one device. Each kind of grid implements this, and nothing else in the tracer
/// knows how cells are found, stored or interpolated.
class Geometry {
 public:
  Geometry() = default;
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  virtual ~Geometry() = default;

  virtual const VectorField& field() const = 0;
  /// Leads from the local frame, in which lines are kept, to the world.
  virtual const Transform& to_world() const = 0;
  /// Leads to the world from the frame of Stops. For a map, that world is to_cartesian's globe.
  virtual Transform to_space() const { return to_world(); }
  /// Gives lines that have reached the host the longitudes of their seeds.
  virtual void to_chart(const LinesInHand& /*lines*/) const {}
  virtual GeometryFacts facts() const = 0;

  virtual Periods find_periods(const std::array<Periodic, 3>& periodic) const = 0;
  /// Says what was chosen for the user in preparing the field.
  virtual std::vector<Message> notes(const Periods& periods) const = 0;
  /// Gives a box of the world as the geometry's kernel takes it in GenerationParameters.
  virtual Box to_kernel(const Box& world, const Periods& periods) const = 0;
  /// Says whether the kernel can find the cell of any sample, so that steps need not end on faces.
  virtual bool lets_steps_cross_cells(const Periods& periods) const = 0;
  /// Says whether such steps could pass a wall or a slow layer unseen. The first call may read the
  /// field through. `between` may throw.
  virtual bool has_steep_cells(const std::function<void()>& /*between*/) { return true; }

  /// Says how far the cells' polynomials are from one smooth field, as a part of the speed nearby.
  /// The first call reads the field through, until it finds a value above `enough`.
  virtual double roughness(double /*enough*/) { return HUGE_VAL; }
  /// Gives the median of that measure in a few fixed places. It is infinite if steady lines cannot
  /// span cells.
  virtual double usual_roughness() { return HUGE_VAL; }

  virtual void place_seeds(const Periods& periods, std::span<const Point> seeds,
                           std::span<Place> places) const = 0;
  /// Moves a seed on a face of an invalid cell to a valid cell that shares the face, if any does.
  virtual std::optional<Place> on_valid_side(const Periods& periods, const Place& seed) const = 0;
  /// Gives the OpenCL C of sortKey(), and the bins that it takes.
  virtual const char* sort_source() const = 0;
  virtual SeedBins seed_bins(std::uint32_t per_axis) const = 0;

  /// Reads a field in a file through once, to know all its values. `between` may throw.
  virtual void survey(const std::function<void()>& /*between*/) {}
  /// Gives the vectors' blocks, or null if the field is not paged.
  virtual BlockCache* blocks(const Periods& /*periods*/) { return nullptr; }
  /// Returns true, with all blocks dropped, if those that were read call for another scale.
  virtual bool follow_reads() { return false; }

  /// Takes a field that has the same cells in place of its own, if that saves work. It says whether
  /// it did.
  virtual bool take_field(const VectorField& /*field*/) { return false; }

  /// Puts another snapshot of the same cells onto the device, through `uploads`. It may be called
  /// on another thread while rounds run.
  virtual std::unique_ptr<Geometry> with_values(const Queue& uploads, const VectorField& field,
                                                const Periods& periods) = 0;

  /// Queues one round of tracing.
  virtual void launch(Programs& programs, const Periods& periods, const RoundLaunch& round) = 0;
  /// Queues the sampling of an attribute at the marks of packed points. `between` is called before
  /// blocks are fetched, and may throw.
  virtual void fill(Programs& programs, const Periods& periods, const AttributeLaunch& attribute,
                    const std::function<void()>& between) = 0;
};

/// Puts a field that has been checked onto a device. It is called once. Checking comes first, so
/// that a tracer keeps its old field if the new one is refused, yet never holds both on the device.
using GeometryMaker =
    std::function<std::unique_ptr<Geometry>(const Queue&, const Schedule&, const DeviceLimits&)>;

GeometryMaker geometry_of(const VectorField& field);
/// The lines stay in the caller's own frame.
GeometryMaker geometry_of(const UniformGridInfo& grid, std::span<const float> xyz);

}  // namespace clabi::detail
