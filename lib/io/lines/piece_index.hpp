#pragma once

// The .pvtp itself: a list of its pieces' files.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/output_file.hpp"

namespace clabi::detail {

/// Each output's pieces have a tag of their own in their names, so they replace no old ones.
std::string new_piece_tag();

/// Beside `index`, with a name that needs no escaping.
std::filesystem::path piece_path(const std::filesystem::path& index, std::string_view tag,
                                 std::size_t piece);

/// The pieces that clabi wrote for the index at this path, which go when it is replaced.
std::vector<std::filesystem::path> pieces_named_in(const std::filesystem::path& index);

/// Commits `file` as the index at `path`, and then removes the pieces of the one that it replaced.
/// `arrays` is the XML that declares them.
void commit_piece_index(OutputFile& file, const std::filesystem::path& path, std::string_view tag,
                        std::size_t pieces, std::string_view arrays);

}  // namespace clabi::detail
