#pragma once

// What a file's first bytes say about it.

#include <filesystem>
#include <string>
#include <string_view>

namespace clabi::detail {

std::string file_head(const std::filesystem::path& path);

/// Throws InputError if the file is binary or of a known other kind. `otherwise` ends the message
/// for an unknown one.
void refuse_unless_table(std::string_view head, std::string_view otherwise);

}  // namespace clabi::detail
