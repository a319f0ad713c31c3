#pragma once

// The files that a header names, such as the pieces of a .pvti or the data of a .nhdr.

#include <cstddef>
#include <filesystem>

#include "clabi/io/read.hpp"
#include "io/bytes/input_file.hpp"

namespace clabi::detail {

struct NamedFile {
  InputFile open() const;

  std::filesystem::path path;
  /// The file lies outside the header's folder. A header from someone else can name any private
  /// file, so errors do not quote such a one.
  bool is_outside = false;
};

class NamedFiles {
 public:
  /// `options` must outlive this.
  NamedFiles(const std::filesystem::path& header, const ReadOptions& options);

  /// Tells the caller of a file that exists, with a warning if it lies outside the header's folder.
  /// It does so at once, so that the caller knows of the file even if reading it fails.
  NamedFile add(const std::filesystem::path& path);

 private:
  std::filesystem::path header_;
  const ReadOptions& options_;
  std::size_t outside_ = 0;
};

}  // namespace clabi::detail
