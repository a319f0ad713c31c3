// clabi-hdf5-app FILE...
//
// Plays an application that uses HDF5 itself. It has clabi read the files, and prints each trace
// that this left in the library. The status is 1 if there was any.

#include <fmt/format.h>

#include <span>

#include "clabi/error.hpp"
#include "clabi/io/read.hpp"
#include "io/hdf5/hdf5_library.hpp"

using clabi::detail::hdf5_symbol;

namespace {

herr_t own_printer(hid_t /*stack*/, void* /*data*/) { return 0; }

/// Whether the library can convert a string to the type by which clabi reads heap IDs.
bool converts_to_heap_ids() {
  const hid_t text = CLABI_H5(H5Tcreate)(H5T_STRING, H5T_VARIABLE);
  // In memory, a string is a pointer.
  const hid_t id = CLABI_H5(H5Tcreate)(H5T_OPAQUE, sizeof(char*));
  CLABI_H5(H5Tset_tag)(id, "clabi heap ID");
  H5T_cdata_t* data = nullptr;
  const bool converts = CLABI_H5(H5Tfind)(text, id, &data) != nullptr;
  CLABI_H5(H5Tclose)(text);
  CLABI_H5(H5Tclose)(id);
  return converts;
}

}  // namespace

int main(int argc, char** argv) {
  const auto read_all = [&] {
    for (const char* path : std::span(argv + 1, argv + argc)) {
      try {
        clabi::read_field(path);
        fmt::print("read\n");
      } catch (const clabi::InputError& error) {
        fmt::print("{}\n", error.message().code);
      }
    }
  };
  int status = 0;
  const auto expect = [&](bool holds, const char* trace) {
    if (holds) return;
    fmt::print("trace: {}\n", trace);
    status = 1;
  };
  H5E_auto2_t printer = nullptr;
  void* data = nullptr;

  // Here clabi is the first to load the library.
  read_all();
  CLABI_H5(H5Eget_auto2)(H5E_DEFAULT, &printer, &data);
  expect(printer != nullptr, "the default printer of errors is off");

  CLABI_H5(H5Eset_auto2)(H5E_DEFAULT, own_printer, &status);
  read_all();
  expect(CLABI_H5(H5Eget_num)(H5E_DEFAULT) == 0, "errors are on the stack");
  CLABI_H5(H5Eget_auto2)(H5E_DEFAULT, &printer, &data);
  expect(printer == own_printer && data == &status, "the application's printer is replaced");
  expect(CLABI_H5(H5Fget_obj_count)(H5F_OBJ_ALL, H5F_OBJ_ALL) == 0, "objects are open");
  expect(!converts_to_heap_ids(), "a conversion is registered");
  return status;
}
