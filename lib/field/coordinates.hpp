#pragma once

// Decides what kind of grid a file's or a caller's coordinates describe.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// An array that gives one or more coordinates of each point of a lattice.
struct CoordinateArray {
  /// The name of each coordinate, for messages. Several are interleaved, as in x y z x y z.
  std::vector<std::string> names;
  /// The points along each index. There is at least one index.
  std::vector<std::size_t> shape;
  /// The indices in the order of storage, starting with the one that runs fastest.
  std::vector<std::size_t> storage_order;
  /// Hands over every number. It is called up to twice, so that no copy of the array is held.
  std::function<void(const NumberSink&)> read;
};

/// The values of one coordinate along an edge of the lattice.
struct CoordinateLine {
  /// The index along which the coordinate varies. A constant has none, and one value.
  std::optional<std::size_t> index;
  std::vector<double> values;
};

enum class GridKind { uniform, rectilinear, curvilinear };

struct GridFit {
  GridKind kind = GridKind::uniform;
  /// A line for each coordinate, in the order given, ready for set_axis. A curvilinear grid has
  /// none, because only the arrays themselves describe it.
  std::vector<CoordinateLine> lines{};
  /// For a curvilinear grid, a sentence on the first point that shows it.
  std::string evidence{};
};

/// A grid is curvilinear unless each coordinate varies along at most one index, which no other
/// does. A point may stray by `tolerance` times the smallest cell, or by the rounding of six
/// printed digits. Throws InputError for a point that is not finite.
GridFit classify_coordinates(std::span<const CoordinateArray> arrays, double tolerance = 1e-3);

}  // namespace clabi::detail
