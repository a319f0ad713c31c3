#pragma once

// For processes that write one .pvtp between them. clabi::mpi::Ranks does so for MPI.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "clabi/field/piece_sink.hpp"
#include "clabi/io/write.hpp"

namespace clabi::detail {

/// Every process calls it with a step of its own. It returns the bytes that the steps returned, in
/// the order of the pieces, or throws in all if any step threw.
using GatherSteps = std::function<std::vector<std::string>(const std::function<std::string()>&)>;

/// Opens piece number `piece` of the .pvtp that piece 0 names. Every process calls this, and later
/// finish(). An old .pvtp and its pieces stay whole until all new pieces are complete.
std::unique_ptr<PieceSink> open_line_piece(const std::filesystem::path& path, std::size_t piece,
                                           GatherSteps gather, const WriteOptions& options = {});

}  // namespace clabi::detail
