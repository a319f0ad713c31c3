#pragma once

#include <cstddef>

#include "io/tables/table.hpp"
#include "io/tecplot/tecplot_file.hpp"

namespace clabi::detail {

/// The cells of a finite-element zone, in the order of its elements. Throws InputError at the line
/// of a number that names no node or element.
ListedCells read_zone_elements(TecplotFile& file, std::size_t zone);

}  // namespace clabi::detail
