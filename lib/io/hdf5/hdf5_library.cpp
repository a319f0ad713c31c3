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
      if (code.is_loaded()) break;
    }
    if (!code.is_loaded()) {
      throw InputError(failure("missing_library",
                               "it needs the HDF5 library, which does not load: {}; install it",
                               code.failure()));
    }
    // Starting the library here makes its exit handler run after the destructor below.
    reinterpret_cast<decltype(&H5open)>(code.symbol("H5open"))();
  }

  /// Unless printing is off, the library complains at exit of what a damaged file left open.
  ~Hdf5Library() {
    if (!has_failed || code.is_shared()) return;
    reinterpret_cast<decltype(&H5Eset_auto2)>(code.symbol("H5Eset_auto2"))(H5E_DEFAULT, nullptr,
                                                                           nullptr);
  }

  SharedLibrary code;
  bool has_failed = false;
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
  unsigned is_new_api = 1;
  CLABI_H5(H5Eauto_is_v2)(H5E_DEFAULT, &is_new_api);
  if (is_new_api != 0) CLABI_H5(H5Eget_auto2)(H5E_DEFAULT, &printer_, &printer_data_);
#ifndef H5_NO_DEPRECATED_SYMBOLS
  if (is_new_api == 0) CLABI_H5(H5Eget_auto1)(&old_printer_, &printer_data_);
#endif
  CLABI_H5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Turn::~Hdf5Turn() {
  CLABI_H5(H5Eclear2)(H5E_DEFAULT);
  CLABI_H5(H5Eset_auto2)(H5E_DEFAULT, printer_, printer_data_);
#ifndef H5_NO_DEPRECATED_SYMBOLS
  if (old_printer_ != nullptr) CLABI_H5(H5Eset_auto1)(old_printer_, printer_data_);
#endif
}

void fail_as_too_new(std::string_view what) {
  throw InputError(failure(
      "needs_newer_hdf5",
      "{} needs a newer HDF5 than {}.{}.{}, unless the file is damaged; build clabi with a newer "
      "one, or save the file in an older form, as h5py does with libver=\"earliest\"",
      what, H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE));
}

void fail_in_hdf5(std::string_view object) {
  hdf5_library().has_failed = true;
  std::string cause;
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  CLABI_H5(H5Ewalk2)(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  const std::string what = object.empty() ? "the file's outline" : quote(object);
  const std::string reason = printable(cause.substr(0, 200));
  if (contains(cause, "version") && contains(cause, "message"))
    fail_as_too_new(fmt::format("{} ({})", what, reason));
  const bool is_locked = contains(cause, "lock") && contains(cause, "errno");
  throw InputError(failure(
      is_locked ? "file_locked" : "damaged_file", "HDF5 cannot read {} ({}); {}", what, reason,
      is_locked ? "close the program that is writing it" : "the file is damaged or cut short"));
}

Hdf5Id::~Hdf5Id() {
  if (id_ < 0) return;
  const Hdf5Turn turn;
  CLABI_H5(H5Idec_ref)(id_);
}

}  // namespace clabi::detail
