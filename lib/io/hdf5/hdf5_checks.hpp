#pragma once

// HDF5's older structures have no checksums, and the library trusts the sizes and addresses in
// them, so one damaged byte can crash or hang it. These checks run before it sees each structure.

#include <vector>

#include "io/hdf5/hdf5_bytes.hpp"

namespace clabi::detail {

/// Checks the object header at an address and, for a group, its symbol table. Throws InputError.
/// Returns the names of the attributes if the header itself holds them all, and otherwise none.
std::vector<std::string> check_hdf5_object(Hdf5Bytes& file, std::uint64_t address,
                                           const std::string& name);

/// Checks the index of the chunks of the dataset whose header is at an address. Throws InputError.
void check_hdf5_chunks(Hdf5Bytes& file, std::uint64_t address, const std::string& name);

}  // namespace clabi::detail
