#pragma once

// A file that cannot be read throws InputError with its name, the place and the cause.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clabi/field/array_info.hpp"
#include "clabi/field/vector_field.hpp"

namespace clabi {

struct ReadOptions {
  /// One array of vectors, or two or three arrays of components. By default the likeliest.
  std::vector<std::string> vectors{};
  /// These replace the file's own.
  std::optional<Point> origin{};
  std::optional<Point> spacing{};
  /// Multiplies the vectors.
  double vector_scale = 1;
  /// Told of each choice that was made for you.
  std::function<void(const std::string&)> on_note{};
};

VectorField read_field(const std::filesystem::path& path, const ReadOptions& options = {});

struct ArraySummary {
  ArrayInfo info;
  /// Of the finite values, or for several components of their magnitudes. NaN if there is none.
  double least = 0;
  double greatest = 0;
};

struct FileSummary {
  Grid grid;
  std::vector<ArraySummary> arrays;
};

/// Reads every array for its range.
FileSummary summarize_file(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace clabi
