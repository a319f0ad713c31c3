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

/// The enumerator's name.
std::string_view to_string(Reason reason);

struct LineSummary {
  /// How many of the line's points come before the seed.
  std::uint32_t seed_place;
  /// In both directions together, whether or not their points were kept.
  std::uint32_t steps;
  /// Why the line ends in each direction.
  Reason forward;
  Reason backward;
};

/// A point in the grid's own frame, where a float is precise enough.
using LocalPoint = std::array<float, 3>;

/// Values along the lines, in the world's units and components.
struct Attribute {
  std::string name;
  std::size_t components = 1;
  /// `components` numbers for each of Streamlines::points(). They live as long as the lines.
  std::span<const float> values;
};

/// Line i belongs to seed i. Traced one way, it starts at its seed. Traced both ways, it runs with
/// the flow through its seed. Copies share the data.
class Streamlines {
 public:
  /// No lines.
  Streamlines();

  /// The number of lines, empty ones included.
  std::size_t size() const { return summaries().size(); }

  /// The points of all lines. Line i has those from offsets()[i] up to offsets()[i + 1].
  std::span<const LocalPoint> points() const;
  std::span<const std::uint64_t> offsets() const;
  std::span<const LineSummary> summaries() const;
  const Transform& to_world() const;

  /// In the order in which they were asked for.
  std::vector<Attribute> attributes() const;
  /// By its own name, or the one that asked for it, such as "time" for IntegrationTime.
  Attribute attribute(std::string_view name) const;

  std::span<const LocalPoint> line(std::size_t index) const;
  std::vector<Point> world_line(std::size_t index) const;
  std::vector<Point> world_points() const;

 private:
  friend struct detail::FieldAccess;
  const detail::LineData& data() const;
  std::shared_ptr<detail::LineData> data_;
};

}  // namespace clabi
