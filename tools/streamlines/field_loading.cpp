#include "streamlines/field_loading.hpp"

#include <fmt/ranges.h>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "support/message.hpp"

namespace clabi::tools {
namespace {

/// Turns an error about the file into one about a flag, where the flag is at fault.
Message with_blame(const Message& error, const ReadOptions& options) {
  const auto refusal = [&](const char* option, const Point& given, const char* rule) {
    return detail::failure(error.code, "{} is {}; it must be {}", Option{option},
                           fmt::format("{}", fmt::join(given, ",")), rule);
  };
  if (error.code == "invalid_origin" && options.origin)
    return refusal("origin", *options.origin, "finite");
  if (error.code == "invalid_spacing" && options.spacing)
    return refusal("spacing", *options.spacing, "finite, and not 0 on an axis with cells");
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
    throw InputError(with_blame(error.message(), a.reading));
  }
}

}  // namespace clabi::tools
