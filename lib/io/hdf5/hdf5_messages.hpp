#pragma once

// Checks of the messages in an HDF5 object header, by the HDF5 File Format Specification. Each
// throws InputError if a size in the message would lead the library outside it. A version that is
// unknown here is left to the library, which reads it or refuses it.

#include <optional>
#include <vector>

#include "io/hdf5/hdf5_bytes.hpp"

namespace clabi::detail {

struct Hdf5Space {
  std::uint64_t count = 1;
  /// How far each dimension may grow.
  std::vector<std::uint64_t> limits{};
};

struct Hdf5Layout {
  /// The bytes of a dataset that is kept within its header.
  std::optional<std::uint64_t> compact_size{};
  /// A chunk's size along each dimension, and then the bytes of a value.
  std::vector<std::uint64_t> chunk{};
  /// The address of the chunks' index, if that is a version 1 B-tree.
  std::optional<std::uint64_t> tree{};
};

struct Hdf5Filter {
  std::uint64_t id = 0;
  std::vector<std::uint64_t> parameters{};
};

std::optional<Hdf5Space> check_dataspace(Hdf5Fields& message, const Hdf5Bytes& file);
/// Returns the bytes of a value.
std::optional<std::uint64_t> check_datatype(Hdf5Fields& message, const Hdf5Bytes& file,
                                            int depth = 0);
/// Returns the bytes of the fill value, or 0 if there is none.
std::uint64_t check_fill_value(Hdf5Fields& message, bool is_old_form);
Hdf5Layout check_layout(Hdf5Fields& message, const Hdf5Bytes& file);
std::vector<Hdf5Filter> check_filters(Hdf5Fields& message);
void check_link(Hdf5Fields& message, const Hdf5Bytes& file);
void check_link_info(Hdf5Fields& message, const Hdf5Bytes& file);

}  // namespace clabi::detail
