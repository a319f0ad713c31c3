#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/hdf5/hdf5_bytes.hpp"
#include "io/hdf5/hdf5_library.hpp"

namespace clabi::detail {

struct Hdf5Objects {
  /// The path of every link within the file. The root's is empty.
  std::vector<std::string> names{""};
  /// What check_hdf5_object returned, by the address of each object's header.
  std::map<std::uint64_t, std::vector<std::string>> attribute_names{};
};

/// Opens a file for reading, once its root group has passed the checks.
Hdf5Id open_checked(const std::string& path, Hdf5Bytes& bytes);

/// Lists the file's objects, and checks the header of each before the library reads it. Links to
/// other files are not followed.
Hdf5Objects list_objects(hid_t file, Hdf5Bytes& bytes);

}  // namespace clabi::detail
