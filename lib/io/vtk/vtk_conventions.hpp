#pragma once

// What VTK's legacy, XML and HDF formats have in common.

#include <array>
#include <cstdint>

#include <string_view>

#include "clabi/io/read.hpp"
#include "io/bytes/numbers.hpp"

namespace clabi::detail {

/// By a name such as "int16" or "float32".
std::optional<NumberType> sized_number_type(std::string_view name);

/// The first and last index along x, then along y, then along z.
using Extent = std::array<std::int64_t, 6>;

/// Gives a grid its shape, and moves its origin from index 0 to the extent's first point. Throws
/// InputError if the extent is empty.
void set_extent(Grid& grid, const Extent& extent);

/// Hands over all the numbers of an array.
using ReadNumbers = std::function<void(const NumberSink&)>;

/// Places a structured grid whose shape counts along i, j and k: as a grid if it lies along the
/// axes, and else as a curvilinear block. Returns the order of its arrays.
AxisSequence place_structured_points(FieldSource& source, const ReadOptions& options,
                                     const ReadNumbers& read_points);

/// Has the source mask what VTK would hide. A mesh leaves out such cells, and ghost cells too.
void add_vtk_masks(FieldSource& source);

/// The arrays that flag the values which another piece owns.
inline constexpr std::array ghost_arrays{"vtkGhostLevels", "vtkGhostType"};
bool is_ghost(std::string_view name, double flag);

/// Whether field data of this name is the dataset's time, as ParaView and VisIt name it.
inline bool is_vtk_time(std::string_view name) {
  return name == "TimeValue" || name == "TIME" || name == "Time" || name == "time";
}

}  // namespace clabi::detail
