#include "io/poly_data.hpp"

#include <algorithm>
#include <cmath>

namespace clabi::detail {
namespace {

/// Whether world coordinates as floats keep all but three bits of lines that reach this far from
/// the local origin.
bool floats_suffice(const Transform& to_world, const LocalPoint& farthest) {
  Transform spread{to_world.linear};
  for (Point& row : spread.linear) row = {std::abs(row[0]), std::abs(row[1]), std::abs(row[2])};
  const Point reach = spread(farthest);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = reach[axis] > 0 ? reach[axis] : std::ranges::max(reach);
    if (std::abs(to_world.translation[axis]) > 7 * size || size < 1e-25 || size > 1e25) {
      return false;
    }
  }
  return true;
}

/// A sample settles it for most lines, which saves a pass over their memory.
bool floats_suffice(const Streamlines& lines) {
  const auto points = lines.points();
  const auto suffice_for_every = [&](std::size_t stride) {
    LocalPoint farthest{};
    for (std::size_t i = 0; i < points.size(); i += stride) {
      for (std::size_t c = 0; c < 3; ++c)
        farthest[c] = std::max(farthest[c], std::abs(points[i][c]));
    }
    return floats_suffice(lines.to_world(), farthest);
  };
  return (points.size() > 1'000'000 && suffice_for_every(101)) || suffice_for_every(1);
}

}  // namespace

PolyData::PolyData(const Streamlines& lines)
    : lines_(lines), has_float_points_(floats_suffice(lines)) {
  const auto offsets = lines.offsets();
  for (std::size_t seed = 0; seed + 1 < offsets.size(); ++seed) {
    if (offsets[seed + 1] - offsets[seed] == 1) cells_.push_back(seed);
  }
  vertex_count_ = cells_.size();
  for (std::size_t seed = 0; seed + 1 < offsets.size(); ++seed) {
    if (offsets[seed + 1] - offsets[seed] > 1) cells_.push_back(seed);
  }
}

std::size_t PolyData::point_count(std::span<const std::size_t> seeds) const {
  const auto offsets = lines_.offsets();
  std::size_t total = 0;
  for (const std::size_t seed : seeds) total += offsets[seed + 1] - offsets[seed];
  return total;
}

BinaryArray PolyData::points() const {
  const auto world = [points = lines_.points(), to_world = lines_.to_world()](std::size_t i) {
    return to_world(points[i]);
  };
  const auto rounded = [world](std::size_t i) {
    const Point p = world(i);
    return LocalPoint{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
  };
  const std::size_t count = lines_.points().size();
  return has_float_points_ ? binary_array(count, rounded) : binary_array(count, world);
}

std::vector<PolyData::ReasonArray> PolyData::reasons() const {
  const auto summaries = lines_.summaries();
  const auto values = [&](Reason LineSummary::*end) {
    return binary_array(cells_.size(), [this, summaries, end](std::size_t i) {
      return static_cast<std::int32_t>(summaries[cells_[i]].*end);
    });
  };
  const auto traced = [&](Reason LineSummary::*end) {
    return !summaries.empty() && summaries.front().*end != Reason::not_traced;
  };
  const bool forward = traced(&LineSummary::forward);
  std::vector<ReasonArray> arrays{
      {"ReasonForTermination", values(forward ? &LineSummary::forward : &LineSummary::backward)}};
  if (forward && traced(&LineSummary::backward)) {
    arrays.push_back({"ReasonBackward", values(&LineSummary::backward)});
  }
  return arrays;
}

UniqueNames PolyData::reserved_names() {
  return {"SeedIds", "ReasonForTermination", "ReasonBackward", "vtkGhostType", "vtkGhostLevels"};
}

}  // namespace clabi::detail
