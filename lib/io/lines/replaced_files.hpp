#pragma once

#include <filesystem>
#include <vector>

namespace clabi::detail {

/// The files that writing some outputs would replace or remove.
class ReplacedFiles {
 public:
  void add_output(const std::filesystem::path& output);

  /// Throws InputError if `input` is one of the files, by any path or link.
  void refuse_input(const std::filesystem::path& input) const;

 private:
  struct Replaced {
    std::filesystem::path output;
    std::filesystem::path file;
  };

  std::vector<Replaced> replaced_;
};

}  // namespace clabi::detail
