#include "streamlines/field_loading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

std::string with_blame(const std::string& message, const ReadOptions& options) {
  const std::string_view owner = "the grid's ";
  if (const std::size_t place = message.rfind(owner); place != std::string::npos) {
    const std::string fault = message.substr(place + owner.size());
    if ((options.spacing && fault.starts_with("spacing is")) ||
        (options.origin && fault.starts_with("origin is"))) {
      return "--" + fault;
    }
  }
  const auto is_missing = [&](const std::string& name) {
    return detail::contains(message, fmt::format("no array '{}'", name));
  };
  if (std::ranges::none_of(options.arrays, is_missing)) return message;
  return message +
         "\n--attributes and --color-by take the file's arrays, and time, arc_length, speed, "
         "velocity and vorticity";
}

}  // namespace

VectorField load_field(const Arguments& a) {
  try {
    if (a.example.empty()) return read_field(a.field, a.reading);
    if (a.reading.arrays.empty()) return example_field(a.example);
    throw InputError(fmt::format("the example has no array '{}'", a.reading.arrays.front()));
  } catch (const InputError& error) {
    throw InputError(with_blame(error.what(), a.reading));
  }
}

}  // namespace clabi::tools
