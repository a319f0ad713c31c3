#include "io/hdf5/hdf5_objects.hpp"

#include <algorithm>
#include <cstring>
#include <exception>

#include "io/hdf5/hdf5_checks.hpp"
#include "io/variables/variables.hpp"

namespace clabi::detail {

Hdf5Id open_checked(const std::string& path, Hdf5Bytes& bytes) {
  check_hdf5_object(bytes, bytes.root, "");
  return {CLABI_H5(H5Fopen)(path.c_str(), 0, H5P_DEFAULT), ""};
}

Hdf5Objects list_objects(hid_t file, Hdf5Bytes& bytes) {
  struct Listing {
    void add(const char* name, const H5L_info_t& link) {
      constexpr std::ptrdiff_t deepest = 64;
      if (link.type != H5L_TYPE_HARD && link.type != H5L_TYPE_SOFT) return;
      std::vector<std::string>& names = objects.names;
      names.emplace_back(name);
      if (names.size() > most_arrays || std::ranges::count(names.back(), '/') >= deepest) {
        throw InputError(failure("too_large",
                                 "it has more than {} objects, or groups more than {} deep",
                                 most_arrays, deepest));
      }
      // HDF5 1.12 and later call the address a token, but give the same bytes.
      std::uint64_t address = 0;
      std::memcpy(&address, &link.u, sizeof address);
      if (link.type == H5L_TYPE_HARD && !objects.attribute_names.contains(address))
        objects.attribute_names[address] = check_hdf5_object(file, address, name);
    }

    Hdf5Bytes& file;
    Hdf5Objects objects{};
    /// An exception must not pass through the library.
    std::exception_ptr error{};
  } listing{bytes};
  listing.objects.attribute_names[bytes.root] = check_hdf5_object(bytes, bytes.root, "");
  const auto visit = [](hid_t, const char* name, const H5L_info_t* link, void* to) -> herr_t {
    auto& found = *static_cast<Listing*>(to);
    try {
      found.add(name, *link);
      return 0;
    } catch (...) {
      found.error = std::current_exception();
      return 1;
    }
  };
  // For any order but its own, the library makes a table of links, and crashes if that fails.
  const herr_t status = CLABI_H5(H5Lvisit)(file, H5_INDEX_NAME, H5_ITER_NATIVE, visit, &listing);
  if (listing.error) std::rethrow_exception(listing.error);
  checked(status, "");
  // A group's members follow it at once.
  const auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c); };
  std::ranges::sort(listing.objects.names, [&](const std::string& one, const std::string& other) {
    return std::ranges::lexicographical_compare(one, other, {}, rank, rank);
  });
  return std::move(listing.objects);
}

}  // namespace clabi::detail
