#include "io/coordinates/polar_points.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/mesh_data.hpp"

namespace clabi::detail {
namespace {

/// Points may stray by this part of their distance from the origin, as six printed digits do.
constexpr double polar_rounding = 2e-5;

class PolarLatticeFit {
 public:
  PolarLatticeFit(const BlockReader& block, Coordinates system, bool y_is_polar)
      : block_(block), system_(system), y_is_polar_(y_is_polar) {
    // Every angle is well defined on the lines through the point that is farthest from the axis.
    for (std::size_t i = 0; i < block.point_count(); ++i) {
      const Point p = point(i);
      const double across = std::hypot(p[0], p[1]);
      if (across > widest_) std::tie(widest_, farthest_) = std::pair(across, i);
    }
  }

  std::optional<PolarAxes> with_places(const AxisSequence& places) const {
    Lines lines;
    for (std::size_t index = 0; index < 3; ++index) {
      std::vector<double>& line = lines[places[index]] = line_along(index, places[index]);
      if (std::ranges::adjacent_find(line, std::less_equal()) != line.end() &&
          std::ranges::adjacent_find(line, std::greater_equal()) != line.end()) {
        return std::nullopt;
      }
    }
    if (!has_all_points(lines, places)) return std::nullopt;
    PolarAxes axes{system_, {}, places};
    for (std::size_t axis = 0; axis < 3; ++axis) set_axis(axes.grid, axis, lines[axis]);
    return axes;
  }

 private:
  using Lines = std::array<std::vector<double>, 3>;

  Point point(std::size_t i) const {
    const Point p = block_.point(i);
    return y_is_polar_ ? Point{std::max(p[0], 0.0), 0, p[1]} : p;
  }

  std::vector<double> line_along(std::size_t index, std::size_t axis) const {
    const auto& shape = block_.shape();
    const std::size_t stride = std::array{std::size_t{1}, shape[0], shape[0] * shape[1]}[index];
    const std::size_t first = farthest_ - farthest_ / stride % shape[index] * stride;
    std::vector<double> line;
    for (std::size_t i = 0; i < shape[index]; ++i) {
      double value = from_cartesian(system_, point(first + i * stride))[axis];
      if (axis == azimuth_axis(system_) && i > 0)
        value = nearest_turn(value, line.back(), full_turn(system_));
      line.push_back(value);
    }
    if (axis > 0 && axis <= azimuth_axis(system_)) round_ends(line);
    return line;
  }

  /// Floats miss the poles, the equator and the seam by a little.
  void round_ends(std::vector<double>& angles) const {
    const auto round_to = [](double& angle, double exact) {
      if (std::abs(angle - exact) < polar_rounding / 4) angle = exact;
    };
    const double right = full_turn(system_) / 4;
    for (double* end : {&angles.front(), &angles.back()})
      round_to(*end, right * std::round(*end / right));
    round_to(angles.back(), nearest_turn(angles.front(), angles.back(), full_turn(system_)));
  }

  bool has_all_points(const Lines& lines, const AxisSequence& places) const {
    const auto& shape = block_.shape();
    for (std::size_t i = 0; i < block_.point_count(); ++i) {
      Point polar{};
      for (std::size_t index = 0, rest = i; index < 3; rest /= shape[index++])
        polar[places[index]] = lines[places[index]][rest % shape[index]];
      const Point is = point(i);
      const Point ought = to_cartesian(system_, polar);
      const double miss = std::hypot(is[0] - ought[0], is[1] - ought[1], is[2] - ought[2]);
      if (!(miss <= polar_rounding * (std::hypot(is[0], is[1], is[2]) + 1e-3 * widest_)))
        return false;
    }
    return true;
  }

  const BlockReader& block_;
  Coordinates system_;
  bool y_is_polar_;
  std::size_t farthest_ = 0;
  double widest_ = 0;
};

}  // namespace

std::optional<PolarAxes> polar_lattice_of(const Mesh& mesh, Coordinates system, bool y_is_polar) {
  const auto& blocks = MeshData::of(mesh).readers();
  if (blocks.size() != 1 || !blocks[0].is_structured() || mesh.blocks()[0].hidden.size() > 0)
    return std::nullopt;
  const PolarLatticeFit fit(blocks[0], system, y_is_polar);
  AxisSequence places{0, 1, 2};
  do {
    if (auto axes = fit.with_places(places)) return axes;
  } while (std::ranges::next_permutation(places).found);
  return std::nullopt;
}

}  // namespace clabi::detail
