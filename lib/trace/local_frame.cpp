#include "trace/local_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/parallel.hpp"
#include "trace/validate.hpp"

namespace clabi::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Transform inverse(const Transform& transform) {
  // Unit columns keep the determinant in range whatever the grid's units.
  Matrix m = transform.linear;
  Point norms{};
  for (std::size_t c = 0; c < 3; ++c) {
    norms[c] = std::hypot(m[0][c], m[1][c], m[2][c]);
    for (Point& row : m) row[c] /= norms[c];
  }
  const auto cofactor = [&](std::size_t r, std::size_t c) {
    return m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
           m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
  };
  const double determinant =
      m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
  Transform result;
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c)
      result.linear[r][c] = cofactor(c, r) / determinant / norms[r];
  }
  const Point shift = result(transform.translation);
  result.translation = {-shift[0], -shift[1], -shift[2]};
  return result;
}

Matrix with_scaled_columns(Matrix m, const Point& factors) {
  for (Point& row : m) {
    for (std::size_t c = 0; c < 3; ++c) row[c] *= factors[c];
  }
  return m;
}

/// The world directions in which the indices rise, as columns.
Matrix axes_of(const Grid& grid) {
  Point signs{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    signs[axis] = grid.shape[axis] > 1 && grid.spacing[axis] < 0 ? -1 : 1;
  }
  return with_scaled_columns(grid.direction, signs);
}

VectorField along_own_axes(const VectorField& field) {
  const Matrix axes = axes_of(field.grid());
  if (axes == identity_matrix) return field;
  const Transform turn = inverse({axes});
  const ScaledFloats& from = FieldAccess::data(field).components;
  const std::size_t count = sample_count(field.grid(), field.centering());
  ScaledFloats to{HostArray<float>(3 * count), from.unit};
  parallel_for(count, std::size_t{1} << 18U, [&](std::size_t begin, std::size_t end) {
    const auto in = from.values.span();
    const auto out = to.values.span();
    for (std::size_t i = 3 * begin; i < 3 * end; i += 3) {
      const Point turned = turn(LocalPoint{in[i], in[i + 1], in[i + 2]});
      for (std::size_t c = 0; c < 3; ++c) out[i + c] = static_cast<float>(turned[c]);
    }
  });
  return FieldAccess::make(field.grid(), field.centering(), std::move(to));
}

double smallest_spacing(const Grid& grid) {
  double smallest = infinity;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (grid.shape[axis] > 1) smallest = std::min(smallest, std::abs(grid.spacing[axis]));
  }
  if (smallest == infinity) {
    throw InputError("the grid is a single point; lines need two or more points along an axis");
  }
  return smallest;
}

float vector_scale(const VectorField& field) {
  const float largest = FieldAccess::data(field).largest;
  return largest > 0 ? std::ldexp(1.0F, std::min(32 - std::ilogb(largest), 120)) : 1.0F;
}

Grid grid_of(const UniformGridInfo& info) {
  validate(info);
  Grid grid{.shape = {info.extentMaxX - info.extentMinX + 1, info.extentMaxY - info.extentMinY + 1,
                      info.extentMaxZ - info.extentMinZ + 1},
            .origin = {info.originX, info.originY, info.originZ},
            .spacing = {info.spacingX, info.spacingY, info.spacingZ}};
  grid.origin =
      grid.position({1.0 * info.extentMinX, 1.0 * info.extentMinY, 1.0 * info.extentMinZ});
  return grid;
}

}  // namespace

LocalFrame::LocalFrame(const VectorField& world_field)
    : field(along_own_axes(world_field)), speed_unit(FieldAccess::data(field).components.unit) {
  const Grid& world = field.grid();
  const auto samples = field.shape();
  check_sample_counts(samples);
  const double smallest = smallest_spacing(world);
  length_unit = std::ldexp(1.0, std::ilogb(smallest));

  Point spacing{};
  Point margin{};
  Point stretch{};
  LocalPoint local{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    spacing[axis] = is_flat(axis) ? smallest : std::abs(world.spacing[axis]);
    margin[axis] = field.centering() == Centering::cells && !is_flat(axis) ? 0.5 : 0;
    local[axis] = static_cast<float>(spacing[axis] / length_unit);
    // Makes up for the rounding of the local spacing.
    stretch[axis] = spacing[axis] / local[axis];
  }
  const auto last = [&](std::size_t axis) { return static_cast<std::uint32_t>(samples[axis] - 1); };
  grid = with_reciprocals({0, 0, 0, 0, 0, 0, last(0), last(1), last(2), local[0], local[1],
                           local[2], 0, 0, 0, 0, 0, 0, 0});
  check_aspect(spacing);
  info = {vector_scale(field), static_cast<float>(smallest / length_unit),
          static_cast<float>(margin[0]), static_cast<float>(margin[1]),
          static_cast<float>(margin[2])};
  to_world = {with_scaled_columns(axes_of(world), stretch), world.position(margin)};
  world_to_index = inverse({with_scaled_columns(axes_of(world), spacing), to_world.translation});
}

LocalFrame::LocalFrame(const UniformGridInfo& given, std::span<const float> xyz)
    : field(grid_of(given), xyz), grid(given) {
  info = {vector_scale(field), static_cast<float>(smallest_spacing(field.grid())), 0, 0, 0};
  world_to_index = inverse({with_scaled_columns(identity_matrix, field.grid().spacing),
                            {grid.originX, grid.originY, grid.originZ}});
}

Place LocalFrame::place_of(const Point& world) const {
  constexpr double far_outside = 1e9;
  const Point index = world_to_index(world);
  const std::array first{grid.extentMinX, grid.extentMinY, grid.extentMinZ};
  const auto& shape = field.grid().shape;
  LocalPoint cell{};
  LocalPoint offset{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double along = shape[axis] == 1 ? first[axis] : index[axis];
    const double bounded = std::abs(along) < far_outside ? along : far_outside;
    // Truncation will do: the kernel normalises the place.
    const auto whole = static_cast<std::int32_t>(bounded);
    cell[axis] = static_cast<float>(whole);
    offset[axis] = static_cast<float>(bounded - whole);
  }
  return {cell[0], cell[1], cell[2], offset[0], offset[1], offset[2]};
}

Box LocalFrame::to_local(const Box& world) const {
  Box local{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
  const Box whole = field.grid().bounds();
  for (std::size_t w = 0; w < 3; ++w) {
    if (world.min[w] <= whole.min[w] && world.max[w] >= whole.max[w]) continue;
    const Point& row = to_world.linear[w];
    const auto size = [](double entry) { return std::abs(entry); };
    const auto axis =
        static_cast<std::size_t>(std::ranges::max_element(row, {}, size) - row.begin());
    if (std::abs(row[(axis + 1) % 3]) + std::abs(row[(axis + 2) % 3]) > 1e-9 * size(row[axis])) {
      throw InputError(fmt::format(
          "the bounds cut the grid in {}, which none of the grid's own axes follows; leave that "
          "side of the bounds open, or limit the lines by length",
          "xyz"[w]));
    }
    const double a = (world.min[w] - to_world.translation[w]) / row[axis];
    const double b = (world.max[w] - to_world.translation[w]) / row[axis];
    local.min[axis] = std::min(a, b);
    local.max[axis] = std::max(a, b);
  }
  return local;
}

bool LocalFrame::is_isotropic() const {
  const LocalPoint spacing{grid.spacingX, grid.spacingY, grid.spacingZ};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!is_flat(axis) && spacing[axis] != info.unitLength) return false;
  }
  return true;
}

double LocalFrame::diagonal() const {
  const Box box = field.grid().bounds();
  return std::hypot(box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]);
}

}  // namespace clabi::detail
