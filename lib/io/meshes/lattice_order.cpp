#include "io/meshes/lattice_order.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

/// The cells of a lattice, whose indices with a single point are passed over.
class LatticeCells {
 public:
  explicit LatticeCells(const std::array<std::size_t, 3>& shape) {
    for (std::size_t index = 0, stride = 1; index < 3; stride *= shape[index++]) {
      if (shape[index] == 1) continue;
      counts_[rank_] = shape[index] - 1;
      strides_[rank_++] = stride;
    }
  }

  std::size_t rank() const { return rank_; }
  std::size_t count() const { return counts_[0] * counts_[1] * counts_[2]; }
  std::size_t row_length() const { return counts_[0]; }

  /// The bits of `corner` say along which indices it lies on the far side.
  std::size_t point_of(std::size_t cell, std::size_t corner) const {
    std::size_t point = 0;
    for (std::size_t i = 0; i < rank_; cell /= counts_[i++])
      point += (cell % counts_[i] + (corner >> i & 1U)) * strides_[i];
    return point;
  }

 private:
  std::size_t rank_ = 0;
  std::array<std::size_t, 3> counts_{1, 1, 1};
  std::array<std::size_t, 3> strides_{};
};

/// The normal of a quad, or the Jacobian of a hexahedron as a vector along x. It is zero if the
/// corners disagree.
Point turn_of_cell(std::span<const Point> corners) {
  using namespace point_arithmetic;
  std::array<Point, 8> turns{};
  Point sum{};
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const auto edge = [&](std::size_t bit) {
      return corners[corner | bit] - corners[corner & ~bit];
    };
    const Point normal = cross(edge(1), edge(2));
    turns[corner] = corners.size() == 4 ? normal : Point{dot(normal, edge(4)), 0, 0};
    sum = sum + turns[corner];
  }
  // Rounding may turn a collapsed corner a little the wrong way.
  const auto agrees = [&](const Point& turn) { return dot(turn, sum) > -1e-3 * dot(sum, sum); };
  return std::ranges::all_of(turns, agrees) ? sum : Point{};
}

/// Whether the cells are flat, and then the mean length of their edges. The lower cost is likelier.
/// Rings of a volume also pass for a spiral surface, and a twisted surface for nearly flat solids.
std::pair<bool, double> cost_of_cells(const LatticeCells& cells, std::span<const Point> points) {
  using namespace point_arithmetic;
  constexpr double least_fullness = 0.2;
  double length = 0;
  double fullness = 0;
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    std::array<Point, 3> edges{};
    for (std::size_t i = 0; i < cells.rank(); ++i)
      edges[i] = points[cells.point_of(cell, 1U << i)] - points[cells.point_of(cell, 0)];
    const auto& [a, b, c] = edges;
    length += norm(a) + norm(b) + norm(c);
    const double box = norm(a) * norm(b) * norm(c);
    if (box > 0) fullness += std::abs(dot(cross(a, b), c)) / box;
  }
  const auto count = static_cast<double>(cells.count());
  return {fullness < least_fullness * count, length / count / static_cast<double>(cells.rank())};
}

}  // namespace

bool is_untangled(const std::array<std::size_t, 3>& shape,
                  const std::function<Point(std::size_t)>& point) {
  const LatticeCells cells(shape);
  if (cells.rank() < 2) return false;
  std::vector<Point> corners(std::size_t{1} << cells.rank());
  Point last{};
  Point first_of_row{};
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = point(cells.point_of(cell, i));
    const Point turn = turn_of_cell(corners);
    // A surface may bend all the way round, so each cell is compared with a neighbour.
    if (cell % cells.row_length() == 0) last = std::exchange(first_of_row, turn);
    if (!(point_arithmetic::dot(turn, cell == 0 ? turn : last) > 0)) return false;
    last = turn;
  }
  return true;
}

std::optional<std::array<std::size_t, 3>> find_lattice_order(std::span<const Point> points) {
  // Scattered points make so few cells by chance.
  constexpr std::size_t fewest_cells = 4;
  const std::size_t count = points.size();
  std::vector<std::size_t> divisors;
  for (std::size_t size = 2; size <= count / 2; ++size) {
    if (count % size == 0) divisors.push_back(size);
  }
  std::optional<std::array<std::size_t, 3>> best;
  std::pair<bool, double> least_cost;
  for (const std::size_t ni : divisors) {
    for (const std::size_t nj : divisors) {
      if (count / ni % nj != 0) continue;
      const std::array shape{ni, nj, count / ni / nj};
      const LatticeCells cells(shape);
      if (cells.count() < fewest_cells ||
          !is_untangled(shape, [&](std::size_t i) { return points[i]; })) {
        continue;
      }
      const std::pair<bool, double> cost = cost_of_cells(cells, points);
      if (best && cost >= least_cost) continue;
      best = shape;
      least_cost = cost;
    }
  }
  return best;
}

}  // namespace clabi::detail
