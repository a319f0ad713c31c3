#pragma once

// From the coordinates in a table's column to the lines of a lattice along one axis.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace clabi::detail {

/// A set whose memory follows the values that differ, however often they come.
class DistinctValues {
 public:
  void add(double value);
  const std::vector<double>& sorted();

 private:
  std::vector<double> values_;
  std::size_t sorted_count_ = 0;
};

/// How far apart the values of one line may be.
enum class Slack { print, float_rounding, none };

struct LatticeLines {
  /// The lines' coordinates, in ascending order.
  std::vector<double> positions;
  /// The greatest value of each line.
  std::vector<double> limits;
  /// The greatest difference between two values of one line.
  double spread = 0;

  std::size_t index_of(double value) const;
};

/// `values` are sorted, and `extent` is the size of the whole lattice.
LatticeLines lattice_lines(std::span<const double> values, Slack slack, double extent);

/// The positions of the few lines that are missing from an otherwise evenly spaced axis.
std::vector<double> skipped_lines(std::span<const double> positions);

/// Spaces the positions evenly, if they differ from that only by the rounding of their digits.
std::vector<double> without_print_rounding(std::vector<double> positions);

}  // namespace clabi::detail
