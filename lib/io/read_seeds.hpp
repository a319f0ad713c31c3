#pragma once

#include <string>
#include <vector>

#include "clabi/io/seeds.hpp"

namespace clabi::detail {

/// As read_seeds, for a table of text that came through a pipe. Messages call it `name`.
std::vector<Point> parse_seeds(const std::string& name, const std::string& text, const Grid& grid,
                               const ReadOptions& options);

}  // namespace clabi::detail
