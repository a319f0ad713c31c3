#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi {

namespace detail {
struct LineData;
struct FieldAccess;
}  // namespace detail

/// Why a line ends, numbered as in VTK.
enum class Reason : std::uint8_t {
  not_traced = 0,
  left_domain = 1,
  seed_outside = 2,
  invalid_value = 3,
  max_length = 4,
  max_steps = 5,
  stagnant = 6,
  closed_loop = 7,
  too_close = 8,
  /// The line has run for `max_time`, or the series has ended.
  max_time = 9,
  stop_condition = 10,
  max_crossings = 11,
};

/// Returns the enumerator's name, such as "left_domain".
std::string_view to_string(Reason reason);

/// What is known about one line besides its points.
struct LineSummary {
  /// The index of the seed among the line's points.
  std::uint32_t seed_place;
  /// The number of steps in both directions together, whether or not their points were kept.
  std::uint32_t steps;
  /// Why the line ends in each direction.
  Reason forward;
  Reason backward;
};

/// A point in the grid's own frame, where floats are precise enough. Streamlines::to_world()
/// transforms it to world coordinates.
using LocalPoint = std::array<float, 3>;

/// Values along the lines, in the world's units and components.
struct Attribute {
  std::string name;
  std::size_t components = 1;
  /// `components` numbers for each of Streamlines::points(). They live as long as the lines.
  std::span<const float> values;
};

/// The result of a trace. Line i belongs to seed i. A line that is traced one way starts at its
/// seed, and one that is traced both ways runs with the flow through its seed. Copies share the
/// data.
class Streamlines {
 public:
  /// An empty result.
  Streamlines();

  /// The number of lines, empty ones included.
  std::size_t size() const { return summaries().size(); }

  /// The points of all lines. Line i has those from offsets()[i] up to offsets()[i + 1].
  std::span<const LocalPoint> points() const;
  std::span<const std::uint64_t> offsets() const;
  std::span<const LineSummary> summaries() const;
  /// The transform from points() and line() to world coordinates.
  const Transform& to_world() const;

  /// All the attributes, in the order in which they were requested.
  std::vector<Attribute> attributes() const;
  /// Finds an attribute by its name in files or in the request, such as "IntegrationTime" or
  /// "time".
  Attribute attribute(std::string_view name) const;

  /// The points of one line, in the grid's own frame.
  std::span<const LocalPoint> line(std::size_t index) const;
  /// Copies of the points of one line or of all lines, in world coordinates.
  std::vector<Point> world_line(std::size_t index) const;
  std::vector<Point> world_points() const;

 private:
  friend struct detail::FieldAccess;
  const detail::LineData& data() const;
  std::shared_ptr<detail::LineData> data_;
};

}  // namespace clabi
