#pragma once

#include <array>
#include <span>

#include "clabi/field/ftle_field.hpp"
#include "clabi/field/line_sink.hpp"
#include "clabi/field/vector_field.hpp"
#include "support/host_array.hpp"

namespace clabi::detail {

/// Gives the lattice of lattice_seeds() as a grid.
Grid seed_lattice(const VectorField& field, const std::array<std::size_t, 3>& counts);
/// Gives the points of a uniform grid, with its first axis running fastest.
HostArray<Point> points_of(const Grid& grid);

/// Takes the lines of a lattice's points, and turns their ends into exponents.
class FtleSink : public LineSink {
 public:
  /// With `keeps_stagnant`, a line that has come to rest counts as having run for the whole time.
  FtleSink(const VectorField& field, Grid lattice, bool keeps_stagnant);

  void write(const Streamlines& lines) override;
  FtleField exponents(double duration) const;

 private:
  /// Gives the change of the ends from one point to the next along an axis, or NaN.
  Point change_along(std::size_t point, std::size_t index, std::size_t axis) const;

  /// Gives the length of a unit along an axis, in one of the lattice's rows.
  double scale_of(std::size_t axis, std::size_t row) const;

  Grid lattice_;
  bool is_lonlat_;
  double pace_;
  bool keeps_stagnant_;
  /// A particle that was lost has NaN.
  HostArray<LocalPoint> ends_;
  Transform to_world_;
};

}  // namespace clabi::detail
