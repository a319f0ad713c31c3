#pragma once

// Decides whether a source's grid or its components are polar.

#include <memory>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// The coordinates of a field's grid, and those that its components follow until they are turned.
struct Bases {
  Coordinates of_grid = Coordinates::cartesian;
  Coordinates of_components = Coordinates::cartesian;
};

/// Replaces a source that has a polar grid by one on clabi's polar axes, and puts the `chosen`
/// components in order. Both bases are Cartesian if nothing is polar. Throws InputError where
/// the lines would rest on too much of a guess.
Bases settle_polar(std::unique_ptr<FieldSource>& source, const std::vector<std::size_t>& chosen,
                   const ReadOptions& options);

}  // namespace clabi::detail
