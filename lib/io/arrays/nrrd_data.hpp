#pragma once

#include "io/arrays/nrrd_header.hpp"
#include "io/arrays/stored_array.hpp"

namespace clabi::detail {

/// The array that a header describes, attached or in a file of its own. Throws InputError unless
/// there is data enough for it.
StoredArray nrrd_array(const NrrdHeader& header, std::vector<std::string>& warnings);

}  // namespace clabi::detail
