#include "vtk/paths.hpp"

#include "vtk/grid_input.hpp"
#include "vtk/mesh_input.hpp"

namespace clabi::detail::filter {
namespace {

/// The cubic that goes from 0 to `change` as `u` goes from 0 to 1, with these slopes at its ends.
template <class Value>
Value hermite(const Value& change, const Value& first, const Value& last, double u) {
  const double rest = 1 - u;
  return (u * u * (3 - 2 * u)) * change + (u * rest) * (rest * first - u * last);
}

/// Where that cubic reaches `value`, by one of Newton's steps.
double solve_hermite(double change, double first, double last, double value) {
  const double u = value / change;
  const double slope =
      6 * u * (1 - u) * change + (1 - u) * (1 - 3 * u) * first - u * (2 - 3 * u) * last;
  if (!(slope > 0.1 * change)) return u;
  return std::clamp(u - (hermite(change, first, last, u) - value) / slope, 0.0, 1.0);
}

bool are_same_floats(const Point& a, const Point& b) {
  const auto same = [&](std::size_t i) {
    return static_cast<float>(a[i]) == static_cast<float>(b[i]);
  };
  return same(0) && same(1) && same(2);
}

}  // namespace

struct Paths::Run {
  std::size_t seed;
  std::size_t steps;
  bool runs_down;

  std::size_t point(std::size_t step) const { return runs_down ? seed - step : seed + step; }
};

Paths::Paths(const Streamlines& lines, std::span<const Point> seeds, const Steps& steps,
             const Input& input)
    : lines_(lines),
      seeds_(seeds),
      steps_(steps),
      input_(input),
      grid_(input.grid()),
      has_hidden_cells_(grid_ != nullptr && grid_->has_hidden_cells()),
      narrowest_(input.sizes().narrowest),
      to_world_(lines.to_world()),
      points_(lines.points()),
      times_(lines.attribute("time").values) {
  if (!steps.in_cell_lengths) {
    constant_unit_ = 1;
  } else if (grid_ != nullptr && grid_->cells().is_uniform()) {
    constant_unit_ = grid_->cells().diagonal({});
  }
  if (!steps.is_respaced) return;
  lengths_ = lines.attribute("arc_length").values;
  if (steps.traces_velocities) velocities_ = lines.attribute("velocity").values;
  if (grid_ == nullptr && steps.in_cell_lengths)
    cell_lengths_ = lines.attribute(MeshInput::cell_length).values;
}

std::size_t Paths::size() const {
  return (steps_.options.direction == Direction::both ? 2 : 1) * seeds_.size();
}

inline Station Paths::station_at(std::size_t point) const {
  return {to_world_(points_[point]), times_[point],
          static_cast<double>(static_cast<std::ptrdiff_t>(point))};
}

inline double Paths::unit_at(const Station& station, Spot& spot) const {
  if (constant_unit_ > 0) return constant_unit_;
  if (grid_ == nullptr) return std::fmax(value_at(station, cell_lengths_), narrowest_);
  spot = grid_->cells().find(station.position, spot);
  return grid_->cells().diagonal(spot);
}

Point Paths::velocity_at(std::size_t point, const Spot& middle) const {
  if (steps_.traces_velocities) return load(&velocities_[3 * point]);
  const Point position = to_world_(points_[point]);
  const Point velocity = grid_->flow_at(grid_->cells().find(position, middle)).velocity;
  if (std::isfinite(dot(velocity, velocity))) return velocity;
  // The point is on the face of an invalid cell.
  return grid_->flow_at(grid_->cells().find_in_cell_of(middle, position)).velocity;
}

Station Paths::station_within(std::size_t from, std::size_t to, double length, int sign,
                              Spot& middle) const {
  const Station start = station_at(from);
  const Station end = station_at(to);
  const Point chord = end.position - start.position;
  const double duration = std::abs(end.time - start.time);
  // The curve is smooth in the cell's own measure, however flat the cell is in the world.
  if (grid_ != nullptr) middle = grid_->cells().find(start.position + 0.5 * chord, middle);
  const auto size_of = [&](const Point& vector) {
    return grid_ != nullptr ? grid_->cells().length_in_cells(middle, vector) : norm(vector);
  };
  // At a surface's edges the flow may lie in either cell's plane, so only the chord stays on it.
  const bool is_straight = grid_ == nullptr && !input_.is_volume();
  const double in_cells = size_of(chord);
  const auto rates_at = [&](std::size_t point) {
    const Point velocity = velocity_at(point, middle);
    const double time = in_cells / size_of(velocity);
    if (is_straight || !std::isfinite(time) || time == 0) return Station{chord, duration};
    return Station{(sign * time) * velocity, std::min(time, 3 * duration)};
  };
  const Station first = rates_at(from);
  const Station last = rates_at(to);
  const double u = solve_hermite(length_at(to) - length_at(from), norm(first.position),
                                 norm(last.position), length - length_at(from));
  return {start.position + hermite(chord, first.position, last.position, u),
          start.time + sign * hermite(duration, first.time, last.time, u),
          start.place + u * (end.place - start.place)};
}

inline void Paths::append(Path& path, const Station& station) const {
  // Tubes and ribbons refuse a line with a point twice in a row.
  const Point& last = path.stations.back().position;
  if (input_.fits_floats() ? are_same_floats(station.position, last) : station.position == last)
    return;
  path.stations.push_back(station);
}

void Paths::respace(const Run& run, Path& path) const {
  std::size_t last = run.steps;
  Spot spot;
  for (std::size_t step = 0; step < last && has_hidden_cells_; ++step) {
    spot = grid_->cells().find(between(station_at(run.point(step)).position,
                                       station_at(run.point(step + 1)).position, 0.5),
                               spot);
    if (!grid_->is_hidden(spot)) continue;
    last = step;
    path.reason = vtkStreamTracer::UNEXPECTED_VALUE;
  }
  path.is_unfinished = path.reason == vtkStreamTracer::OUT_OF_STEPS;

  double length = 0;
  for (std::size_t step = 1, taken = 0; step <= last; ++taken) {
    if (taken == steps_.count) {
      path.reason = vtkStreamTracer::OUT_OF_STEPS;
      path.is_unfinished = false;
      return;
    }
    const double unit = unit_at(path.stations.back(), spot);
    while (step < last && length_at(run.point(step)) < length + steps_.least * unit) ++step;
    // The slack keeps rounding from adding a tiny last step.
    const double reach = steps_.most * unit * (step == last ? 1.001 : 1);
    if (length_at(run.point(step)) <= length + reach) {
      length = length_at(run.point(step));
      append(path, station_at(run.point(step++)));
    } else {
      length += steps_.most * unit;
      append(path, station_within(run.point(step - 1), run.point(step), length, path.sign, spot));
    }
  }
}

bool Paths::has_whole_step(const Path& path) const {
  Spot spot;
  double rest = 0.999 * steps_.first * unit_at(path.stations[0], spot);
  for (std::size_t i = 1; i < path.stations.size() && rest > 0; ++i)
    rest -= norm(path.stations[i].position - path.stations[i - 1].position);
  return rest <= 0;
}

void Paths::get(std::size_t index, Path& path) const {
  const std::size_t line = seed_of(index);
  const bool is_forward = index == line && steps_.options.direction != Direction::backward;
  const LineSummary& summary = lines_.summaries()[line];
  path.stations.clear();
  path.sign = is_forward ? 1 : -1;
  path.reason = static_cast<int>(is_forward ? summary.forward : summary.backward);
  path.is_unfinished = false;
  const std::size_t count = lines_.line(line).size();
  if (count == 0) return;

  const bool runs_down = !is_forward && steps_.options.direction == Direction::both;
  const Run run{lines_.offsets()[line] + summary.seed_place,
                runs_down ? summary.seed_place : count - 1 - summary.seed_place, runs_down};
  const Point& seed = seeds_[line];
  const bool is_in_place =
      grid_ != nullptr ? grid_->cells().distance_from_plane(seed) == 0 : input_.is_volume();
  const Station start = station_at(run.seed);
  path.stations.push_back({is_in_place ? seed : start.position, 0, start.place});
  if (steps_.is_respaced) {
    respace(run, path);
  } else {
    for (std::size_t step = 1; step <= run.steps; ++step) append(path, station_at(run.point(step)));
  }

  if (path.reason == vtkStreamTracer::UNEXPECTED_VALUE) {
    if (path.stations.size() == 1) return path.stations.clear();
    if (has_hidden_cells_) path.reason = vtkStreamTracer::OUT_OF_DOMAIN;
  }
  // VTK makes no line where the first step leaves the grid, and programs count on its numbering.
  if (path.reason == vtkStreamTracer::OUT_OF_DOMAIN && !has_whole_step(path))
    path.stations.resize(1);
}

}  // namespace clabi::detail::filter
