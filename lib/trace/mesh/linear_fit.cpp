#include "trace/mesh/linear_fit.hpp"

#include <algorithm>
#include <cmath>

#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

Matrix cholesky_factor(const Matrix& m) {
  Matrix lower{};
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double rest = m[i][j] - point_arithmetic::dot(lower[i], lower[j]);
      lower[i][j] = j < i ? rest / lower[j][j] : std::sqrt(std::max(rest, 1e-15 * m[i][i]));
    }
  }
  return lower;
}

/// Makes a symmetric matrix diagonal by Jacobi's rotations, and gives its eigenvectors as rows.
Matrix diagonalize(Matrix& m) {
  using namespace point_arithmetic;
  Matrix vectors = identity_matrix;
  for (std::size_t turn = 0; turn < 15; ++turn) {
    const std::size_t p = turn % 3;
    const std::size_t q = (turn + 1) % 3;
    if (std::abs(m[p][q]) <= 1e-9 * (m[p][p] + m[q][q])) continue;
    const double cotangent = (m[q][q] - m[p][p]) / (2 * m[p][q]);
    const double tangent =
        1 / (cotangent + std::copysign(std::sqrt(cotangent * cotangent + 1), cotangent));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1);
    const auto rotate = [&](auto& a, auto& b) {
      const auto first = cosine * (a - tangent * b);
      b = cosine * (b + tangent * a);
      a = first;
    };
    rotate(m[p], m[q]);
    for (Point& row : m) rotate(row[p], row[q]);
    rotate(vectors[p], vectors[q]);
  }
  return vectors;
}

}  // namespace

void fit_linear(std::span<Point> offsets, const Matrix& cell, LinearFit& fit) {
  using namespace point_arithmetic;
  // A slope over less than this part of a cell's variance would mostly magnify noise.
  constexpr double least_spread = 0.02;
  const double share = 1 / static_cast<double>(offsets.size());
  const Matrix lower = cholesky_factor(cell);
  Point mean{};
  for (Point& offset : offsets) {
    Point even{};
    for (std::size_t i = 0; i < 3; ++i) even[i] = (offset[i] - dot(lower[i], even)) / lower[i][i];
    offset = even;
    mean = mean + share * even;
  }
  Matrix spread{};
  for (Point& offset : offsets) {
    offset = offset - mean;
    for (std::size_t i = 0; i < 3; ++i) spread[i] = spread[i] + share * offset[i] * offset;
  }
  const Matrix axes = diagonalize(spread);
  Point slope{};
  fit.doubt = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double away = dot(axes[i], mean);
    const bool is_known = spread[i][i] > least_spread;
    if (is_known) slope = slope + away / spread[i][i] * axes[i];
    fit.doubt += away * away / (is_known ? spread[i][i] : 1e-8);
  }
  fit.weights.clear();
  for (const Point& offset : offsets) fit.weights.push_back(share * (1 - dot(slope, offset)));
}

}  // namespace clabi::detail
