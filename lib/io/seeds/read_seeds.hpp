#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clabi/io/seeds.hpp"
#include "io/bytes/file_head.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// Opens the array of seeds in a .npy or .npz, with a seed in each row.
std::unique_ptr<Table> open_numpy_seeds(const FileHead& head, const ReadOptions& options);

/// As read_seeds, for a table of text that came through a pipe. Messages call it `name`.
std::vector<Point> parse_seeds(const std::string& name, const std::string& text, const Grid& grid,
                               const ReadOptions& options);

}  // namespace clabi::detail
