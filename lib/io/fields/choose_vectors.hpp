#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// The arrays that make the vectors: one with all components, or one for each. With no `names`,
/// the likeliest. Throws InputError with a list of what the source holds.
std::vector<std::size_t> choose_vectors(const FieldSource& source,
                                        const std::vector<std::string>& names);

/// The arrays that are likeliest to be the vectors, or none.
std::vector<std::size_t> likeliest_vectors(const FieldSource& source);

/// The array of this name, in any letter case. Throws InputError with a list of what there is.
std::size_t array_named(const FieldSource& source, const std::string& name);
bool has_array(const FieldSource& source, const std::string& name);

/// Ends an error with a line for each of the `messages` that has the code "array_left_out".
Message with_left_out(Message error, const std::vector<Message>& messages);

/// Says what was chosen, and what else could have been. It is a warning if the choice is doubtful.
Message describe_choice(const FieldSource& source, const std::vector<std::size_t>& chosen);

}  // namespace clabi::detail
