#include "trace/mesh/point_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "field/mesh/cell_quality.hpp"
#include "field/point_arithmetic.hpp"
#include "support/parallel.hpp"
#include "trace/mesh/linear_fit.hpp"

namespace clabi::detail {
namespace {

constexpr Point no_value{NAN, NAN, NAN};

float4 as_floats(const Point& value) {
  return {static_cast<float>(value[0]), static_cast<float>(value[1]), static_cast<float>(value[2]),
          0};
}

Point from_point_data(const MeshData& mesh, const CellTable& table, const SourceValues& source,
                      std::size_t point) {
  using namespace point_arithmetic;
  if (!table.source_points.empty()) point = table.source_points[point];
  if (point < mesh.point_count()) return source[point];
  point -= mesh.point_count();
  Point sum{};
  double weights = 0;
  for (std::size_t i = table.derived_starts[point]; i < table.derived_starts[point + 1]; ++i) {
    sum = sum + table.derived_terms[i].weight * source[table.derived_terms[i].point];
    weights += table.derived_terms[i].weight;
  }
  return 1 / weights * sum;
}

/// Lists the cells around each place, whichever of the points there they name.
class CellsAround {
 public:
  explicit CellsAround(const CellTable& table) : table_(table), starts_(table.points.size() + 1) {
    for (std::size_t rank = 0; rank < table.size(); ++rank)
      for_each_place(rank, [&](std::size_t place) { ++starts_[place]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ranks_.resize(starts_.back());
    for (std::size_t rank = 0; rank < table.size(); ++rank) {
      for_each_place(rank, [&](std::size_t place) {
        ranks_[--starts_[place]] = static_cast<std::uint32_t>(rank);
      });
    }
  }

  std::size_t place_of(std::size_t point) const {
    return table_.same_points.empty() ? point : table_.same_points[point];
  }

  std::span<const std::uint32_t> at(std::size_t place) const {
    return std::span(ranks_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
  }

  template <class Visit>
  void for_each_place(std::size_t rank, const Visit& visit) const {
    const LinearCell cell = table_.cell(rank);
    for (std::size_t c = 0; c < 8; ++c)
      if (has_corner(corner_set(cell.shape, table_.dimension), c)) visit(place_of(cell.points[c]));
  }

 private:
  const CellTable& table_;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> ranks_;
};

/// Fits cell data at one point after another.
class PointFitter {
 public:
  PointFitter(const CellTable& table, const CellsAround& around, std::span<const Point> centres,
              const SourceValues& source)
      : table_(table), around_(around), centres_(centres), source_(source) {}

  Point value_at(std::size_t place) {
    const std::span<const std::uint32_t> ring = around_.at(place);
    cells_.clear();
    add_cells(ring);
    if (cells_.empty()) return no_value;
    const Matrix covariance = covariance_of(ring);
    const Point near = fitted(place, covariance);
    const double near_doubt = fit_.doubt;
    if (near_doubt < 2) return near;
    // On a boundary, or at a hanging node, the next ring of cells gives the missing slope.
    places_.clear();
    for (const std::uint32_t rank : ring)
      around_.for_each_place(rank, [&](std::size_t other) { places_.push_back(other); });
    keep_distinct(places_);
    for (const std::size_t other : places_) {
      // The axis of a fan has too many cells to go through again for each of them.
      if (around_.at(other).size() <= 256) add_cells(around_.at(other));
    }
    const Point wide = fitted(place, covariance);
    return fit_.doubt < 0.7 * near_doubt ? wide : near;
  }

 private:
  static void keep_distinct(std::vector<std::size_t>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  }

  void add_cells(std::span<const std::uint32_t> ranks) {
    for (const std::uint32_t rank : ranks) {
      const std::size_t cell = source_cell(table_, rank);
      if (!std::isnan(source_[cell][0])) cells_.push_back(cell);
    }
  }

  /// A surface's cell counts as being as thick as it is wide, so that no slope is fitted across it.
  Matrix covariance_of(std::span<const std::uint32_t> ranks) const {
    using namespace point_arithmetic;
    Matrix sum{};
    const auto add = [&](const Point& offset) {
      for (std::size_t i = 0; i < 3; ++i) sum[i] = sum[i] + offset[i] * offset;
    };
    double count = 0;
    for (const std::uint32_t rank : ranks) {
      const LinearCell cell = table_.cell(rank);
      const unsigned set = corner_set(cell.shape, table_.dimension);
      const CornerPositions corners = corner_positions(table_, cell);
      const Point centre = centre_of(corners, set);
      for (std::size_t c = 0; c < 8; ++c)
        if (has_corner(set, c)) add(corners[c] - centre);
      count += std::popcount(set);
      if (table_.dimension == 3) continue;
      const Point normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
      add(2 * norm(corners[2] - corners[1]) / (norm(normal) + 1e-300) * normal);
    }
    for (Point& row : sum) row = 1 / count * row;
    return sum;
  }

  Point fitted(std::size_t place, const Matrix& covariance) {
    using namespace point_arithmetic;
    keep_distinct(cells_);
    const Point position = table_.world_position(place);
    offsets_.clear();
    for (const std::size_t cell : cells_)
      offsets_.push_back(1 / table_.unit * (centres_[cell] - position));
    fit_linear(offsets_, covariance, fit_);
    Point sum{};
    Point least = source_[cells_[0]];
    Point greatest = least;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const Point value = source_[cells_[i]];
      sum = sum + fit_.weights[i] * value;
      for (std::size_t c = 0; c < 3; ++c) {
        least[c] = std::min(least[c], value[c]);
        greatest[c] = std::max(greatest[c], value[c]);
      }
    }
    for (std::size_t c = 0; c < 3 && source_.is_limited; ++c)
      sum[c] = std::clamp(sum[c], least[c], greatest[c]);
    return sum;
  }

  const CellTable& table_;
  const CellsAround& around_;
  std::span<const Point> centres_;
  const SourceValues& source_;
  std::vector<std::size_t> cells_;
  std::vector<std::size_t> places_;
  std::vector<Point> offsets_;
  LinearFit fit_;
};

}  // namespace

Point SourceValues::operator[](std::size_t index) const {
  Point value{};
  for (std::size_t c = first; c < std::min(first + 3, components); ++c)
    value[c - first] = scale * numbers[index * components + c];
  return std::isfinite(value[0] + value[1] + value[2]) ? value : no_value;
}

HostArray<float4> values_at_points(const MeshData& mesh, const CellTable& table,
                                   const SourceValues& source) {
  HostArray<float4> values(table.points.size());
  const std::span<float4> out = values.span();
  if (source.centering == Centering::points) {
    parallel_for(out.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        out[i] = as_floats(from_point_data(mesh, table, source, i));
    });
    return values;
  }
  const CellsAround around(table);
  const std::vector<Point> centres = mesh.positions(Centering::cells);
  parallel_for(out.size(), 1U << 11U, [&](std::size_t begin, std::size_t end) {
    PointFitter fitter(table, around, centres, source);
    for (std::size_t i = begin; i < end; ++i)
      if (around.place_of(i) == i) out[i] = as_floats(fitter.value_at(i));
  });
  for (std::size_t i = 0; i < table.same_points.size(); ++i) out[i] = out[table.same_points[i]];
  return values;
}

std::vector<std::uint8_t> invalid_cells(const CellTable& table, const SourceValues& source) {
  std::vector<std::uint8_t> flags;
  for (std::size_t rank = 0; rank < table.size() && source.centering == Centering::cells; ++rank) {
    if (!std::isnan(source[source_cell(table, rank)][0])) continue;
    flags.resize(table.layout == CellLayout::structured ? table.points.size() : table.size());
    flags[table.number_of(rank)] = 1;
  }
  return flags;
}

}  // namespace clabi::detail
