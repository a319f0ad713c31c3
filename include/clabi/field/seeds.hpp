#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clabi/field/grid.hpp"

namespace clabi {

class VectorField;

/// The centres of `counts` equal boxes that fill the grid, first axis fastest.
std::vector<Point> lattice_seeds(const Grid& grid, const std::array<std::size_t, 3>& counts);

/// The point of a plane grid that has these two world coordinates: x and y, x and z, or y and z.
Point point_in_plane(const Grid& grid, double first, double second);

/// Uniform in the grid. One `random_seed` gives the same points on every platform.
std::vector<Point> random_seeds(const Grid& grid, std::size_t count, std::uint64_t random_seed = 0);

/// Evenly along a segment, with one on each end. A single seed lies in the middle.
std::vector<Point> line_seeds(const Point& from, const Point& to, std::size_t count);

/// A lattice on the parallelogram whose edges run from `corner` to `first` and to `second`. Along
/// each they lie as line_seeds does, the first edge running fastest.
std::vector<Point> plane_seeds(const Point& corner, const Point& first, const Point& second,
                               const std::array<std::size_t, 2>& counts);

/// Uniform inside a sphere, or a circle if the grid is a plane. They repeat as random_seeds do.
std::vector<Point> sphere_seeds(const Grid& grid, const Point& center, double radius,
                                std::size_t count, std::uint64_t random_seed = 0);

// The same for a field of any geometry. They are templates so that a list in braces is a Grid.

/// The lattice fills a mesh's bounds, so some seeds may miss its cells. On a slice it has one
/// layer, whatever the count along the axis that is nearest to the normal.
template <std::same_as<VectorField> Field>
std::vector<Point> lattice_seeds(const Field& field, const std::array<std::size_t, 3>& counts);

/// It also serves a mesh that is flat or one cell thick, and a slice, at one x, y or z.
template <std::same_as<VectorField> Field>
Point point_in_plane(const Field& field, double first, double second);

/// Uniform in a slice, or in a mesh's volume or area. They avoid a mesh's masked cells. In
/// coordinates other than Cartesian ones, they are uniform in those.
template <std::same_as<VectorField> Field>
std::vector<Point> random_seeds(const Field& field, std::size_t count,
                                std::uint64_t random_seed = 0);

/// They fill a circle on a slice or a flat mesh, and what a curved surface has inside the sphere.
template <std::same_as<VectorField> Field>
std::vector<Point> sphere_seeds(const Field& field, const Point& center, double radius,
                                std::size_t count, std::uint64_t random_seed = 0);

}  // namespace clabi
