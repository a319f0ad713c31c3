#pragma once

#include <cmath>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "field/region_reader.hpp"

namespace clabi::detail {

struct Speeds {
  /// The range of the finite speeds, or NaN if there is none.
  double least = NAN;
  double greatest = NAN;
  /// Whether any vector is masked, NaN or infinite.
  bool has_invalid = false;
};

/// These read every vector of the region, or of the field.
Speeds speeds_in(const VectorField& field, const Region& region);
Speeds speeds_in(const VectorField& field);

/// The speed of each vector in multiples of `unit`, and NaN for one that is invalid.
struct AllSpeeds {
  std::vector<float> values;
  double unit = 1;
};

AllSpeeds all_speeds(const VectorField& field);

}  // namespace clabi::detail
