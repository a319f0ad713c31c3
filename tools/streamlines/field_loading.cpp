#include "streamlines/field_loading.hpp"

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "support/message.hpp"

namespace clabi::tools {
namespace {

/// An array that the file lacks may be a misspelt attribute.
Message with_attribute_names(const Message& error, const ReadOptions& options) {
  if (error.code != "no_such_array" || options.arrays.empty()) return error;
  return detail::phrase(
      "{}\n{} and {} take the file's arrays, and time, arc_length, speed, velocity and vorticity",
      error, Option{"attributes"}, Option{"color_by"});
}

}  // namespace

VectorField load_field(const Arguments& a) {
  try {
    if (a.example.empty()) return read_field(a.field, a.reading);
    if (a.reading.arrays.empty()) return example_field(a.example);
    throw InputError(detail::failure("no_such_array", "the example has no array '{}'",
                                     a.reading.arrays.front()));
  } catch (const InputError& error) {
    throw InputError(with_attribute_names(error.message(), a.reading));
  }
}

}  // namespace clabi::tools
