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

/// Cuts a mesh's cells and links them, as a tracer would.
void prepare_to_trace(const VectorField& field);

/// Reads the file's field and prepares it, and then reads all its arrays.
void read_all(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace clabi::fuzz
