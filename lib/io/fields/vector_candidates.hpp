#pragma once

// What among a file's arrays could be its vectors, going by their names.

#include <cstddef>
#include <string_view>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Each is one array of vectors or an array for each component. The likeliest comes first.
std::vector<std::vector<std::size_t>> vector_candidates(const FieldSource& source);

/// Whether the `chosen` arrays are of a kind that is seldom traced, or the file has others that
/// neither its active vectors nor a velocity's name rule out.
bool is_doubtful_choice(const FieldSource& source, const std::vector<std::size_t>& chosen);

/// Whether x, y and z in a group of this name are components, as in velocity/x, and not positions.
bool groups_components(std::string_view group);

inline bool holds_vectors(const ArrayInfo& array) {
  return array.components == 2 || array.components == 3;
}

}  // namespace clabi::detail
