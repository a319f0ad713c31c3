#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/hdf5/hdf5_bytes.hpp"
#include "io/hdf5/hdf5_library.hpp"

namespace clabi::detail {

/// Reads values of variable length from a file's global heap. The heap has no checksum, and the
/// library crashes or hangs on a damaged one.
class Hdf5Heap {
 public:
  explicit Hdf5Heap(Hdf5Bytes& file) : file_(file) {}

  /// Calls H5Aread or H5Dread with this type and buffer.
  using Read = std::function<herr_t(hid_t type, void* to)>;

  /// The first bytes of each of the `count` values of an attribute or a dataset. `name` is for
  /// errors.
  std::vector<std::string> read(std::size_t count, const std::string& name, const Read& read_as);

 private:
  struct Object {
    std::uint64_t start;
    std::uint64_t size;
  };

  /// The objects of one of the heap's collections, by their indices.
  const std::map<std::uint64_t, Object>& collection_at(std::uint64_t address,
                                                       const std::string& what);

  Hdf5Bytes& file_;
  std::map<std::uint64_t, std::map<std::uint64_t, Object>> collections_;
};

}  // namespace clabi::detail
