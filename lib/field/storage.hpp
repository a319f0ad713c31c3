#pragma once

// What stands behind VectorField and Streamlines, for the readers and the tracer that fill them.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clabi/field/field_series.hpp"
#include "clabi/field/streamlines.hpp"
#include "clabi/field/vector_field.hpp"
#include "field/floats.hpp"
#include "field/region_reader.hpp"
#include "support/host_array.hpp"

namespace clabi::detail {

/// Numbers as floats. Doubles beyond a float's range are kept as multiples of a power of two.
struct ScaledFloats {
  HostArray<float> values;
  double unit = 1;
};

/// Units as a file spells them. They label pictures and trajectories, and may be empty.
struct UnitNames {
  /// Of the points' x, y and z.
  std::array<std::string, 3> axes;
  std::string speed;
  std::map<std::string, std::string> arrays;
};

/// Where a field's values lie: on the mesh if there is one, and else on the grid.
struct Support {
  Support() = default;
  Support(Grid on) : grid(std::move(on)) {}
  Support(const Mesh& on) : mesh(on) {}

  Grid grid;
  std::optional<Mesh> mesh;
  Coordinates coordinate_system = Coordinates::cartesian;
  /// The planet's, in the vectors' unit of length.
  double radius = earth_radius;
  /// The vectors are held at points, but each component belongs to the face of the cell that begins
  /// there and that the component crosses. Values past the last cell are never used.
  bool is_staggered = false;
  /// The vectors came with only two components.
  bool lacks_component = false;
  /// The vectors' unit of time has this many seconds, if their file says so.
  std::optional<double> seconds;
  /// The same for the unit of length, in metres.
  std::optional<double> metres;
  UnitNames unit_names;
};

struct FieldData : Support {
  /// Vectors are read four floats at a time.
  static constexpr std::size_t padding = 1;

  Centering centering = Centering::points;
  /// Three a vector, and then the padding.
  ScaledFloats components;
  FloatSurvey survey{};
  /// If there is one, it has the vectors in place of `components`.
  std::shared_ptr<const RegionReader> reader{};
};

/// Any other array on a field's grid.
struct FieldArray {
  std::string name;
  std::size_t components = 1;
  Centering centering = Centering::points;
  HostArray<float> values;
  /// If there is one, it has the values.
  std::shared_ptr<const RegionReader> reader{};
};

struct AttributeData {
  std::string name;
  std::size_t components = 1;
  HostArray<float> values;
};

struct LineData {
  LineData() { clear(); }
  void clear();

  HostArray<LocalPoint> points;
  HostArray<std::uint64_t> offsets;
  HostArray<LineSummary> summaries;
  std::vector<AttributeData> attributes;
  Transform to_world;
};

struct FieldAccess {
  /// Takes three components a vector, without a copy.
  static VectorField make(const Support& support, Centering centering, ScaledFloats components);
  /// The same for vectors that stay where they are.
  static VectorField make(const Support& support, Centering centering,
                          std::shared_ptr<const RegionReader> reader);
  static const FieldData& data(const VectorField& field) { return *field.data_; }
  /// Takes the array without a copy. It replaces one of the same name.
  static VectorField with_array(VectorField field, FieldArray array);
  static const auto& arrays(const VectorField& field) { return field.arrays_; }
  static void share_arrays(VectorField& to, const VectorField& from) { to.arrays_ = from.arrays_; }
  /// The tracer knows a series as its first snapshot, which leads to the others.
  static const VectorField& first(const FieldSeries& series) { return series.first_; }
  static const auto& series(const VectorField& field) { return field.series_; }
  static FieldSeries make(std::shared_ptr<const SeriesData> series);
  /// Empties `lines` for new ones. It keeps its memory unless a copy shares that.
  static LineData& recycle(Streamlines& lines);
};

/// Gives a reader of the field's vectors, wherever they are. It keeps them alive.
std::shared_ptr<const RegionReader> vectors_of(const VectorField& field);
/// The same for one of its arrays.
std::shared_ptr<const RegionReader> values_of(const VectorField& field,
                                              const std::shared_ptr<const FieldArray>& array);

/// Values along each axis. Throws InputError for a grid that cannot be.
std::array<std::size_t, 3> sample_shape(const Grid& grid, Centering centering);
std::size_t sample_count(const Grid& grid, Centering centering);
std::array<std::size_t, 3> sample_shape(const Support& support, Centering centering);
std::size_t sample_count(const Support& support, Centering centering);
/// Gives the points or the cells' centres in the grid's own coordinates, with x running fastest.
std::vector<Point> positions_on(const Grid& grid, Centering centering);

}  // namespace clabi::detail
