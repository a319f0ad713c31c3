#pragma once

// From a line of a delimited table to a label for each column.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/dialect.hpp"

namespace clabi::detail {

using Labels = std::vector<std::string>;

/// Splits a line. With white space between labels, "x [mm]" and "U m/s" are still one each.
Labels labels_of(std::string_view line, char separator);

/// Whether there is a label for each column. Empty columns at the end need none.
bool labels_fit(const Labels& labels, const Dialect& dialect);

/// A line's labels, if they name coordinates, split in the first way that fits the rows. If no way
/// does, they are returned only where the line cannot be a comment or a title.
Labels coordinate_labels(std::string_view line, const Dialect& dialect);

/// The labels that the first line of a DaVis export gives to `width` columns.
Labels davis_labels(std::string_view line, std::size_t width);

}  // namespace clabi::detail
