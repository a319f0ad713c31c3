#pragma once

// PLOT3D files have no signature, and do not say how they are laid out. Only a layout that accounts
// for every byte, or for every number of a text, can be theirs.

#include <array>
#include <cstdint>
#include <vector>

#include "io/bytes/file_head.hpp"

namespace clabi::detail {

struct Plot3dLayout {
  /// OVERFLOW's solutions have a longer header, and may have more variables.
  enum class Content { grid, solution, overflow_solution, functions };

  /// Says whether two files can belong together.
  bool matches(const Plot3dLayout& other) const;

  Content content = Content::grid;
  /// The bytes of a real number, or 0 in a text.
  std::uint64_t width = 0;
  bool is_big_endian = false;
  /// Fortran writes each record's length before and after it.
  bool has_markers = false;
  bool has_block_count = false;
  bool is_planar = false;
  bool has_iblank = false;
  /// The points along each index of each block.
  std::vector<std::array<std::uint64_t, 3>> shapes{};
};

/// Gives the layouts that fit the file, with the likeliest first. Other formats have none.
std::vector<Plot3dLayout> plot3d_layouts(const FileHead& head);

}  // namespace clabi::detail
