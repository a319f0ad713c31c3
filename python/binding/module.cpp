#include <span>
#include <thread>

#include "binding.hpp"

namespace clabi::python {
namespace {

[[noreturn]] void sleep_forever() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

template <class T>
std::pair<std::span<T>, nb::capsule> in_capsule(std::vector<T> values) {
  auto held = std::make_unique<std::vector<T>>(std::move(values));
  nb::capsule owner(held.get(),
                    [](void* own) noexcept { delete static_cast<std::vector<T>*>(own); });
  return {*held.release(), std::move(owner)};
}

}  // namespace

void sleep_if_python_has_ended(const std::function<void()>& take_gil) {
  try {
    take_gil();
  } catch (...) {
    sleep_forever();
  }
}

void hold_gil(const std::function<void()>& work, std::exception_ptr& raised) {
  // Once Python has ended, PyGILState_Ensure would crash for want of an interpreter.
  if (Py_IsInitialized() == 0 && PyGILState_GetThisThreadState() == nullptr) sleep_forever();
  sleep_if_python_has_ended([&] {
    const PyGILState_STATE gil = PyGILState_Ensure();
    try {
      work();
    } catch (const std::exception&) {
      raised = std::current_exception();
    }
    PyGILState_Release(gil);
  });
}

PointArray point_array(const std::function<std::vector<Point>()>& make) {
  const auto [points, owner] = in_capsule(without_gil(make));
  return {reinterpret_cast<double*>(points.data()), {points.size(), 3}, owner};
}

FloatArray float_array(const std::function<std::vector<float>()>& make) {
  const auto [floats, owner] = in_capsule(without_gil(make));
  return {floats.data(), {floats.size()}, owner};
}

std::shared_ptr<PyObject> shared(nb::handle object) {
  const auto drop = [](PyObject* held) {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire gil;
    if (gil.is_valid()) nb::handle(held).dec_ref();
  };
  return {object.inc_ref().ptr(), drop};
}

}  // namespace clabi::python

// NOLINTNEXTLINE(readability-identifier-naming, performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  // What a program still holds when it exits is no fault of its own.
  nanobind::set_leak_warnings(false);
  clabi::python::translate_errors();
  module.attr("version") = CLABI_VERSION;
  clabi::python::bind_bundle(module);
  clabi::python::bind_field(module);
  clabi::python::bind_files(module);
  clabi::python::bind_mesh(module);
  clabi::python::bind_coordinates(module);
  clabi::python::bind_labels(module);
  clabi::python::bind_lines(module);
  clabi::python::bind_tracer(module);
  clabi::python::bind_series(module);
}
