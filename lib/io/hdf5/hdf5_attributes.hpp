#pragma once

#include "io/hdf5/hdf5_heap.hpp"
#include "io/variables/variables.hpp"

namespace clabi::detail {

/// Reads an object's attributes of text or numbers. `name` is the object's. With no `keys`, the
/// library lists them. It can crash while listing those in a header, if it cannot parse one.
VariableAttributes read_attributes(Hdf5Heap& heap, hid_t object, const std::string& name,
                                   const std::vector<std::string>& keys);

/// For each of a dataset's dimensions, the first scale that is attached to it, or 0.
std::vector<hobj_ref_t> attached_scales(Hdf5Heap& heap, hid_t dataset, const std::string& name,
                                        std::size_t rank);

/// Null for anything but numbers. An enumeration counts, since that is how h5py stores a bool.
std::optional<NumberType> hdf5_number_type(hid_t type);

/// Whether a type is two numbers named like a real and an imaginary part, as h5py and MATLAB store
/// complex numbers, or is HDF5 2.0's own complex type.
bool is_complex_type(hid_t type);

}  // namespace clabi::detail
