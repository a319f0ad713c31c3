#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "clabi/field/grid.hpp"
#include "clabi/io/read.hpp"
#include "common/flags.hpp"
#include "io/seeds/read_seeds.hpp"

namespace clabi::tools {

/// The seeds of one flag, which can be placed only once the field is known. The options' hooks get
/// the warnings about a file of seeds.
using SeedSource = std::function<detail::SeedList(const VectorField&, const ReadOptions&)>;

struct SeedRequest {
  std::vector<SeedSource> sources;
  /// The files that the sources read.
  std::vector<std::filesystem::path> files;
  /// The distance between evenly spaced lines, in cells.
  std::optional<double> spacing;
};

/// Gives the axis of a value such as "z=0.5".
std::optional<std::size_t> named_axis(const std::string& value);

/// Gives three counts for a lattice, of which a plane needs only two.
std::array<std::size_t, 3> lattice_counts(const std::vector<std::size_t>& counts,
                                          const VectorField& field);

void add_seed_flags(Flags flags, SeedRequest& request);

}  // namespace clabi::tools
