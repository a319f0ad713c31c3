#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/arrays/stored_array.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// A table of arrays with one length along their first index. One of rank 2 makes several columns,
/// labelled as in "points:0". Those of an array with no name have no label.
std::unique_ptr<Table> table_of_arrays(const std::string& file,
                                       const std::vector<StoredArray>& arrays);

}  // namespace clabi::detail
