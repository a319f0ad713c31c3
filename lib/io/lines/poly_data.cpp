#include "io/lines/poly_data.hpp"

#include <algorithm>

namespace clabi::detail {

PolyData::PolyData(const OutputFile& file, Attributes first_attributes, std::size_t memory,
                   PointWriter write_points)
    : backlog_(file, first_attributes, memory), write_points_(std::move(write_points)) {}

void PolyData::add(const Streamlines& batch, Attributes attributes) {
  const auto offsets = batch.offsets();
  const auto summaries = batch.summaries();
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    form_.has_two_way_lines |=
        summaries[i].forward != Reason::not_traced && summaries[i].backward != Reason::not_traced;
    const std::uint64_t points = offsets[i + 1] - offsets[i];
    if (points == 0) continue;
    CellCount& kind = points == 1 ? vertices_ : lines_;
    ++kind.cells;
    kind.points += points;
  }
  form_.to_world = batch.to_world();
  form_.precision.add(batch.points(), form_.to_world);
  if (form_.precision.is_settled()) {
    write_waiting_points();
    write_points(batch.points());
  }
  backlog_.add(batch, attributes, /*with_points=*/!form_.precision.is_settled());
  form_.index_limit = std::max({form_.index_limit, point_count(), seed_count()});
}

void PolyData::add_seed_numbers(std::span<const std::uint64_t> seeds) {
  seed_numbers_.insert(seed_numbers_.end(), seeds.begin(), seeds.end());
  for (const std::uint64_t seed : seeds) form_.index_limit = std::max(form_.index_limit, seed);
}

void PolyData::make_room_for(const Form& other) {
  form_.precision.add(other.precision);
  form_.to_world = other.to_world;
  form_.index_limit = std::max(form_.index_limit, other.index_limit);
  form_.has_two_way_lines |= other.has_two_way_lines;
}

void PolyData::write_waiting_points() {
  backlog_.points.drain([this](std::span<const LocalPoint> run) { write_points(run); });
}

void PolyData::write_points(std::span<const LocalPoint> points) const {
  const auto world = [points, to_world = form_.to_world](std::size_t i) {
    return to_world(points[i]);
  };
  const auto rounded = [world](std::size_t i) {
    const Point p = world(i);
    return LocalPoint{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
  };
  const bool are_floats = has_float_points();
  write_points_(
      are_floats ? binary_array(points.size(), rounded) : binary_array(points.size(), world),
      are_floats);
}

std::vector<PolyData::ReasonArray> PolyData::reasons() const {
  const auto last_end = [](std::uint64_t, const LineRecord& line) {
    return line.forward != Reason::not_traced ? line.forward : line.backward;
  };
  const auto backward_end = [](std::uint64_t, const LineRecord& line) { return line.backward; };
  std::vector<ReasonArray> arrays{{"ReasonForTermination", cell_data<std::int32_t>(last_end)}};
  if (form_.has_two_way_lines)
    arrays.push_back({"ReasonBackward", cell_data<std::int32_t>(backward_end)});
  return arrays;
}

UniqueNames PolyData::reserved_names() {
  return {"SeedIds", "ReasonForTermination", "ReasonBackward", "vtkGhostType", "vtkGhostLevels"};
}

}  // namespace clabi::detail
