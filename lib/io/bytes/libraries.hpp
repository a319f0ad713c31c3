#pragma once

// The libraries that a build may lack.

#include <string_view>

#include "clabi/message.hpp"

namespace clabi::detail {

struct OptionalLibrary {
  /// The error for when `user`, such as a format, needs the library and the build lacks it.
  Message missing_for(std::string_view user) const;

  std::string_view name;
  /// Debian's and Ubuntu's.
  std::string_view package;
  bool is_built;
};

extern const OptionalLibrary optional_cairo;
extern const OptionalLibrary optional_expat;
extern const OptionalLibrary optional_hdf5;
extern const OptionalLibrary optional_lz4;
extern const OptionalLibrary optional_lzma;
extern const OptionalLibrary optional_zlib;

}  // namespace clabi::detail
