#pragma once

// ReadOptions::select, for readers that find their dimensions one at a time.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// The index asked for along a dimension, in any letter case. Throws InputError past its `size`.
std::optional<std::size_t> selected_index(const ReadOptions& options, std::string_view dimension,
                                          std::size_t size);

/// Throws InputError for a selection from none of the source's dimensions.
void check_selection(const ReadOptions& options, FieldSource& source);

/// The warning for a dimension from which nothing was selected.
Message first_of_several(std::string_view dimension, std::size_t size);

/// The warning for a solver's run, which is read at its last time since it often starts from rest.
Message last_of_several(std::string_view time, std::size_t size);

/// Selects along a source's only dimension, which is time, by default the first. Returns the index
/// to read.
std::size_t select_along(const std::string& dimension, std::size_t size, const ReadOptions& options,
                         FieldSource& source);

}  // namespace clabi::detail
