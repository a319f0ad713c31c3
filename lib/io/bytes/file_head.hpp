#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/bytes/input_file.hpp"
#include "support/platform/encoding.hpp"

namespace clabi::detail {

/// The first 4 KiB of a file, by which its format is known.
struct FileHead {
  explicit FileHead(const std::filesystem::path& file);

  /// Opens the file after its byte-order mark, for a format whose header is text and whose data may
  /// be binary. Throws InputError for UTF-16, which such a format cannot be.
  InputFile open_text() const;

  std::filesystem::path path;
  std::string bytes;
  Encoding encoding;
  /// The same as text, without a byte-order mark or white space at its start.
  std::string text;
};

}  // namespace clabi::detail
