#pragma once

// What each index of a bare array means: a letter x, y or z, c for the component, or t for time.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clabi/io/read.hpp"
#include "io/arrays/array_coordinates.hpp"

namespace clabi::detail {

struct RoleEvidence {
  bool has_components = false;
  std::array<AxisPoints, 3> axes;
  /// The length of the file's array of times.
  std::optional<std::size_t> times;
  bool is_time_selected = false;
  std::optional<AxisOrder> order;
};

struct IndexRoles {
  std::string letters;
  Centering centering = Centering::points;
  /// A warning of what was assumed and how to change it, unless the evidence leaves no doubt.
  std::optional<Message> doubt{};
};

/// Where the component and the time may be, the likeliest first. A star stands for the grid's axes.
std::vector<std::string> index_patterns(const RoleEvidence& evidence);

/// Such as "[time, y, x]", for a message.
std::string spelled_roles(const std::string& letters);

/// Throws InputError if no meaning fits.
IndexRoles find_roles(const StoredArray& array, const RoleEvidence& evidence);

/// The letters of another array on the grid of `lead`, if its shape fits that.
std::optional<std::string> roles_beside(const StoredArray& array, const StoredArray& lead,
                                        const std::string& lead_letters);

}  // namespace clabi::detail
