#include "io/bytes/libraries.hpp"

#include "support/message.hpp"

// A macro that the build has not defined expands to its own name.
#define CLABI_EXPANDED(macro) std::string_view(#macro)
#define CLABI_IS_DEFINED(macro) (CLABI_EXPANDED(macro) != #macro)

namespace clabi::detail {

constinit const OptionalLibrary optional_cairo{"Cairo", "libcairo2-dev",
                                               CLABI_IS_DEFINED(CLABI_HAS_CAIRO)};
constinit const OptionalLibrary optional_expat{"expat", "libexpat1-dev",
                                               CLABI_IS_DEFINED(CLABI_HAS_EXPAT)};
constinit const OptionalLibrary optional_hdf5{"HDF5", "libhdf5-dev",
                                              CLABI_IS_DEFINED(CLABI_HDF5_LIBRARY)};
constinit const OptionalLibrary optional_lz4{"lz4", "liblz4-dev", CLABI_IS_DEFINED(CLABI_HAS_LZ4)};
constinit const OptionalLibrary optional_lzma{"liblzma", "liblzma-dev",
                                              CLABI_IS_DEFINED(CLABI_HAS_LZMA)};
constinit const OptionalLibrary optional_zlib{"zlib", "zlib1g-dev",
                                              CLABI_IS_DEFINED(CLABI_HAS_ZLIB)};

Message OptionalLibrary::missing_for(std::string_view user) const {
  return failure("library_missing",
                 "{0} needs {1}, and clabi was built without {1}; install {2} and build it again",
                 user, name, package);
}

}  // namespace clabi::detail
