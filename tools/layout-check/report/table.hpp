#pragma once

#include <string>
#include <vector>

namespace clabi::tools {

using TableRow = std::vector<std::string>;

/// Prints left-aligned columns, each as wide as its longest cell.
void print_table(const std::vector<TableRow>& rows);

}  // namespace clabi::tools
