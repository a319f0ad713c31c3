#pragma once

// The private module clabi._core. The Python package checks and converts every argument first.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/field/geometry.hpp"
#include "clabi/io/picture.hpp"
#include "clabi/io/read.hpp"
#include "clabi/message.hpp"

namespace clabi::python {

namespace nb = nanobind;

/// While Python shuts down, it ends a daemon thread that asks for the GIL by unwinding its stack,
/// which would abort in any destructor. Such a thread sleeps here instead, as from Python 3.14.
/// `take_gil` must not throw.
void sleep_if_python_has_ended(const std::function<void()>& take_gil);

class GilRelease {
 public:
  GilRelease() = default;
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  ~GilRelease() {
    sleep_if_python_has_ended([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

using WithoutGil = nb::call_guard<GilRelease>;
using PointArray = nb::ndarray<nb::numpy, double, nb::shape<-1, 3>, nb::c_contig>;
using FloatArray = nb::ndarray<nb::numpy, float, nb::ndim<1>>;

void bind_bundle(nb::module_& module);
void bind_coordinates(nb::module_& module);
void bind_field(nb::module_& module);
void bind_files(nb::module_& module);
void bind_labels(nb::module_& module);
void bind_lines(nb::module_& module);
void bind_mesh(nb::module_& module);
void bind_series(nb::module_& module);
void bind_tracer(nb::module_& module);
/// Makes each clabi::Error arrive as one of the package's exceptions.
void translate_errors();

template <class Work>
auto without_gil(const Work& work) {
  const GilRelease release;
  return work();
}

/// Runs `work` with the GIL on any thread, and keeps what it throws in `raised`.
void hold_gil(const std::function<void()>& work, std::exception_ptr& raised);

/// The same for work with a result. What it throws is passed on.
template <class Work>
auto with_gil(const Work& work) {
  std::optional<decltype(work())> result;
  std::exception_ptr raised;
  hold_gil([&] { result.emplace(work()); }, raised);
  if (!result) std::rethrow_exception(raised);
  return *std::move(result);
}

/// An array that owns the points which `make` gives.
PointArray point_array(const std::function<std::vector<Point>()>& make);
/// The same for numbers in one run.
FloatArray float_array(const std::function<std::vector<float>()>& make);

/// A reference that any thread may drop, with or without the GIL, even after Python has ended.
std::shared_ptr<PyObject> shared(nb::handle object);

/// Holds arrays for as long as the library views them. It takes the buffer protocol, since
/// nb::ndarray cannot stride through records.
class HeldArrays {
 public:
  /// Floats or doubles, indexed [x, y, z] or in one run. None stands for zeros.
  ArrayView numbers(nb::handle array);
  /// Contiguous integers. None stands for no numbers.
  IndexView indices(nb::handle array);

 private:
  const Py_buffer& hold(nb::handle array);
  std::vector<std::shared_ptr<PyObject>> views_;
};

/// Decodes UTF-8, and replaces what is not, since messages quote files.
nb::str text(std::string_view bytes);
/// A clabi._messages.Message.
nb::object to_python(const Message& message);

/// Keeps what a hook is told, so that the hook needs no GIL.
class Messages {
 public:
  std::function<void(const Message&)> hook();
  nb::list list() const;

 private:
  std::vector<Message> messages_;
};

ReadOptions read_options(const nb::dict& given);
PictureOptions picture_options(const nb::dict& given);

/// Calls `read` without the GIL and with the `given` options. Returns its result and the messages.
template <class Read>
nb::tuple read_with(const nb::dict& given, const Read& read) {
  Messages messages;
  ReadOptions options = read_options(given);
  options.on_message = messages.hook();
  auto result = without_gil([&] { return read(options); });
  return nb::make_tuple(std::move(result), messages.list());
}

/// Leaves the default in place if the option is not given.
template <class T>
void take(const nb::dict& options, const char* name, T& member) {
  if (options.contains(name)) member = nb::cast<T>(options[name]);
}

}  // namespace clabi::python
