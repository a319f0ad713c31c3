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

struct SeedList {
  std::vector<Point> points;
  /// One for each point, or none.
  std::vector<double> times{};
};

/// As read_seeds, and as read_release_times too if the field is a series.
SeedList read_seed_list(const std::filesystem::path& path, const VectorField& field,
                        const ReadOptions& options);

/// The same for a table of text that came through a pipe. Messages call it `name`.
SeedList parse_seeds(const std::string& name, const std::string& text, const VectorField& field,
                     const ReadOptions& options);

}  // namespace clabi::detail
