#pragma once

// A reader may accept its input or throw InputError. Anything else ends the run as a finding.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "clabi/io/read.hpp"

namespace clabi::fuzz {

/// What each target defines.
void try_input(std::string_view input);

/// Puts the input in a scratch file, after a `prefix` that can steer it to one parser.
const std::filesystem::path& as_file(std::string_view input, std::string_view prefix = {});

/// Reads the file's field, and then all its arrays.
void read_all(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace clabi::fuzz
