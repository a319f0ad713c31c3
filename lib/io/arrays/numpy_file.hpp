#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/message.hpp"
#include "io/arrays/stored_array.hpp"

namespace clabi::detail {

struct NumpyFile {
  /// At least one, and none is empty. Each field of a structured array is an array.
  std::vector<StoredArray> arrays;
  /// A message for each array that is not of real numbers.
  std::vector<Message> left_out;
};

/// Whether a file that begins so is .npy, or an archive as .npz is.
bool is_numpy(std::string_view head);

NumpyFile open_numpy_file(const std::filesystem::path& path);

}  // namespace clabi::detail
