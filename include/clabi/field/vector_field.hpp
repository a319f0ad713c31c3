#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clabi/field/array_view.hpp"
#include "clabi/field/grid.hpp"
#include "clabi/field/mesh.hpp"

namespace clabi {

struct ArrayInfo;

namespace detail {
struct FieldArray;
struct FieldData;
struct FieldAccess;
class SeriesData;
}  // namespace detail

/// Whether there is one value for each point of a grid, or for each cell.
enum class Centering { points, cells };

/// What the three axes of a field's grid mean. The vectors' components follow the same axes.
enum class Coordinates {
  cartesian,
  /// Longitude and latitude in degrees, and any level. Seeds and points are the same three, and
  /// lengths are degrees of arc. The vectors are east, north, and the rate of the level.
  lonlat,
  /// Radius, colatitude and azimuth, in radians. Seeds and points are x, y and z.
  spherical,
  /// Radius, azimuth in radians, and z. Seeds and points are x, y and z.
  cylindrical,
};

/// In metres.
inline constexpr double earth_radius = 6'371'000;

/// The normal may have any length but 0.
struct Plane {
  Point point{};
  Point normal{0, 0, 1};
};

/// Vectors on a grid or a mesh, in world components. Copies share the values.
class VectorField {
 public:
  /// Copies `xyz`: three numbers a vector, with the grid's first axis running fastest.
  VectorField(const Grid& grid, std::span<const float> xyz,
              Centering centering = Centering::points);
  VectorField(const Grid& grid, std::span<const double> xyz,
              Centering centering = Centering::points);

  /// Evaluates `velocity` at each world position.
  VectorField(const Grid& grid, const std::function<Point(const Point&)>& velocity,
              Centering centering = Centering::points);

  /// These copy nothing. The memory must outlive the field and its tracers, unless `owner` keeps
  /// it. After changing it, call Tracer::set_field before the next trace.
  static VectorField view(const Grid& grid, const std::array<ArrayView, 3>& components,
                          Centering centering = Centering::points,
                          std::shared_ptr<const void> owner = {});
  static VectorField view(const Grid& grid, std::span<const float> xyz,
                          Centering centering = Centering::points,
                          std::shared_ptr<const void> owner = {});
  static VectorField view(const Grid& grid, std::span<const double> xyz,
                          Centering centering = Centering::points,
                          std::shared_ptr<const void> owner = {});

  /// All the same on a mesh, in the order of its points or cells. A cell's position is the mean of
  /// its points.
  VectorField(const Mesh& mesh, std::span<const float> xyz,
              Centering centering = Centering::points);
  VectorField(const Mesh& mesh, std::span<const double> xyz,
              Centering centering = Centering::points);
  VectorField(const Mesh& mesh, const std::function<Point(const Point&)>& velocity,
              Centering centering = Centering::points);
  static VectorField view(const Mesh& mesh, const std::array<ArrayView, 3>& components,
                          Centering centering = Centering::points,
                          std::shared_ptr<const void> owner = {});
  static VectorField view(const Mesh& mesh, std::span<const float> xyz,
                          Centering centering = Centering::points,
                          std::shared_ptr<const void> owner = {});
  static VectorField view(const Mesh& mesh, std::span<const double> xyz,
                          Centering centering = Centering::points,
                          std::shared_ptr<const void> owner = {});

  /// Copies the flow through the cells' faces, as a C-grid holds it, so that a flow without
  /// divergence keeps none. Each component has a value for each point along its own axis, and for
  /// each cell along the others, with the first axis running fastest. NaN closes a face.
  static VectorField staggered(const Grid& grid, std::span<const float> u, std::span<const float> v,
                               std::span<const float> w = {});
  /// The same on one CurvilinearGrid that is a surface. The components follow its two indices.
  static VectorField staggered(const Mesh& mesh, std::span<const float> u,
                               std::span<const float> v);

  /// The same numbers in other coordinates. An axis of longitude or azimuth that goes all the way
  /// round wraps, and lines then pass the poles or the axis. A mesh can be a surface in `lonlat`.
  /// `radius` is the planet's, in the vectors' unit of length.
  VectorField in_coordinates(Coordinates coordinates, double radius = earth_radius) const;
  Coordinates coordinates() const;

  /// The same field with a copy of one more array, which lines can then have as an attribute.
  VectorField with_array(std::string name, std::span<const float> values,
                         std::size_t components = 1, Centering centering = Centering::points) const;
  /// The same with a view for each component.
  VectorField with_view(std::string name, const std::vector<ArrayView>& components,
                        Centering centering = Centering::points,
                        std::shared_ptr<const void> owner = {}) const;

  /// The flow's part within a plane: the same field, whose vectors have lost their part along the
  /// normal. It copies nothing. Seeds are moved onto the plane, so their lines lie in it. Throws
  /// InputError if the plane misses the cells, or cuts across a surface.
  VectorField slice(const Plane& plane) const;
  /// Null unless the field is a slice. The normal has a length of 1.
  const Plane* plane() const;

  /// Null for a field on a Grid.
  const Mesh* mesh() const;
  /// Throws InputError for a field on a mesh.
  const Grid& grid() const;
  /// The least box around the grid or the mesh.
  Box bounds() const;
  Centering centering() const;
  /// Vectors along each axis. A mesh has all in a row, unless it is one structured block.
  std::array<std::size_t, 3> shape() const;
  /// The vector at (i, j, k), to the precision of a float.
  Point at(std::size_t i, std::size_t j, std::size_t k) const;

  /// Copies of all the points, or of the cells' centres, with the first index running fastest. They
  /// are given as seeds are, so a polar grid has x, y and z. A hidden cell's centre is NaN.
  std::vector<Point> positions(Centering centering) const;
  /// The vectors at positions(centering()), in the same axes. A staggered field has none, and
  /// throws InputError. Tracer::sample gives the values anywhere.
  std::vector<Point> vectors() const;
  /// Lists the field's other arrays.
  std::vector<ArrayInfo> arrays() const;
  /// A copy of one of them, with the components of each point or cell together.
  std::vector<float> array(const std::string& name) const;

 private:
  friend struct detail::FieldAccess;
  explicit VectorField(std::shared_ptr<const detail::FieldData> data);
  std::shared_ptr<const detail::FieldData> data_;
  std::vector<std::shared_ptr<const detail::FieldArray>> arrays_;
  std::shared_ptr<const detail::SeriesData> series_;
};

}  // namespace clabi
