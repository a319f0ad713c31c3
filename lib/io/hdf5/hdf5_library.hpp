#pragma once

// The HDF5 library, loaded when a file first needs it. Linking it would bring some thirty more
// libraries into every process, and add 40 ms to each start.

#include <hdf5.h>

#include <mutex>
#include <string_view>
#include <utility>

/// The address of one of the library's functions or variables. Its macros that call it, such as
/// H5T_NATIVE_DOUBLE, cannot be used.
#define CLABI_H5(name) reinterpret_cast<decltype(&(name))>(hdf5_symbol(CLABI_H5_SPELLED(name)))
#define CLABI_H5_SPELLED(name) #name

namespace clabi::detail {

void* hdf5_symbol(const char* name);

/// Every call must come while one of these lives. It keeps other threads out, since the library is
/// seldom built for them. It turns the printing of errors off, and at its end puts back whatever
/// the application had set.
class Hdf5Turn {
 public:
  /// Throws InputError if the library cannot be loaded.
  Hdf5Turn();
  Hdf5Turn(const Hdf5Turn&) = delete;
  Hdf5Turn& operator=(const Hdf5Turn&) = delete;
  ~Hdf5Turn();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  /// Is set instead by an application that uses the error API of HDF5 1.6.
  herr_t (*old_printer_)(void*) = nullptr;
  void* printer_data_ = nullptr;
};

/// Throws InputError with the library's last error, which concerns `object`.
[[noreturn]] void fail_in_hdf5(std::string_view object);

/// Throws InputError, which says that `what` is in a form that this library does not know.
[[noreturn]] void fail_as_too_new(std::string_view what);

template <class Result>
Result checked(Result result, std::string_view object) {
  if (result < 0) fail_in_hdf5(object);
  return result;
}

/// Owns a file, dataset, type or any other of the library's objects.
class Hdf5Id {
 public:
  Hdf5Id(hid_t id, std::string_view object) : id_(checked(id, object)) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Hdf5Id& operator=(Hdf5Id&&) = delete;
  ~Hdf5Id();

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

}  // namespace clabi::detail
