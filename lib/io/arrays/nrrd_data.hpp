#pragma once

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"
#include "io/arrays/nrrd_header.hpp"
#include "io/arrays/stored_array.hpp"

namespace clabi::detail {

/// The array that a header describes, attached or in a file of its own. Throws InputError unless
/// there is data enough for it.
StoredArray nrrd_array(const NrrdHeader& header, const ReadOptions& options, FieldSource& source);

}  // namespace clabi::detail
