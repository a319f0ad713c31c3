#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/bytes/input_file.hpp"
#include "io/hdf5/hdf5_library.hpp"

namespace clabi::detail {

/// Reads attributes of variable length from a file's global heap. The heap has no checksum, and the
/// library crashes or hangs on a damaged one.
class Hdf5Heap {
 public:
  Hdf5Heap(const std::string& path, hid_t file);

  /// The first bytes of each of an attribute's `count` values. `name` is its owner's.
  std::vector<std::string> read(hid_t attribute, std::size_t count, const std::string& name);

 private:
  struct Object {
    std::uint64_t start;
    std::uint64_t size;
  };

  /// By their indices.
  const std::map<std::uint64_t, Object>& collection_at(std::uint64_t address);

  InputFile file_;
  /// Addresses count from here.
  hsize_t base_ = 0;
  std::size_t address_width_ = 0;
  std::size_t length_width_ = 0;
  std::map<std::uint64_t, std::map<std::uint64_t, Object>> collections_;
};

}  // namespace clabi::detail
