#include "io/hdf5/hdf5_library.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "io/bytes/input_file.hpp"
#include "support/platform/shared_library.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

struct Hdf5Library {
  Hdf5Library() {
    const std::filesystem::path path = CLABI_HDF5_LIBRARY;
    for (const std::filesystem::path& name : {path, path.filename()}) {
      code = SharedLibrary(name);
      if (code.is_loaded()) return;
    }
    throw InputError(fmt::format("it needs the HDF5 library, which does not load: {}; install it",
                                 code.failure()));
  }

  SharedLibrary code;
  std::recursive_mutex mutex;
};

Hdf5Library& hdf5_library() {
  static Hdf5Library library;
  return library;
}

}  // namespace

void* hdf5_symbol(const char* name) {
  void* symbol = hdf5_library().code.symbol(name);
  if (symbol != nullptr) return symbol;
  throw SystemError(fmt::format("{} has no {}; build clabi again", CLABI_HDF5_LIBRARY, name));
}

Hdf5Turn::Hdf5Turn() : lock_(hdf5_library().mutex) {
  CLABI_H5(H5open)();
  // With a printer, it would also complain at exit of what a damaged file left open.
  if (hdf5_library().code.is_shared())
    CLABI_H5(H5Eget_auto2)(H5E_DEFAULT, &printer_, &printer_data_);
  CLABI_H5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Turn::~Hdf5Turn() { CLABI_H5(H5Eset_auto2)(H5E_DEFAULT, printer_, printer_data_); }

void fail_in_hdf5(std::string_view object) {
  std::string cause;
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  CLABI_H5(H5Ewalk2)(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  const char* advice = contains(cause, "lock") && contains(cause, "errno")
                           ? "close the program that is writing it"
                           : "the file is damaged or cut short";
  throw InputError(fmt::format("HDF5 cannot read {} ({}); {}",
                               object.empty() ? "the file's outline" : quote(object),
                               printable(cause.substr(0, 200)), advice));
}

Hdf5Id::~Hdf5Id() {
  if (id_ < 0) return;
  const Hdf5Turn turn;
  CLABI_H5(H5Idec_ref)(id_);
}

}  // namespace clabi::detail
