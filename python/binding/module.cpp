#include <thread>

#include "binding.hpp"
#include "clabi/error.hpp"

namespace clabi::python {
namespace {

const char* kind_of(const Error& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr) return "InputError";
  if (dynamic_cast<const SystemError*>(&error) != nullptr) return "FileError";
  if (dynamic_cast<const Cancelled*>(&error) != nullptr) return "Cancelled";
  return "DeviceError";
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised = nb::module_::import_("clabi._errors")
                                  .attr("from_library")(kind_of(error), text(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

void sleep_if_python_has_ended(const std::function<void()>& take_gil) {
  try {
    take_gil();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

PointArray point_array(const std::function<std::vector<Point>()>& make) {
  auto points = std::make_unique<std::vector<Point>>(without_gil(make));
  const nb::capsule owner(
      points.get(), [](void* held) noexcept { delete static_cast<std::vector<Point>*>(held); });
  std::vector<Point>& owned = *points.release();
  return {reinterpret_cast<double*>(owned.data()), {owned.size(), 3}, owner};
}

nb::str text(const std::string& message) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

std::function<void(const std::string&)> Messages::hook() {
  return [this](const std::string& message) { messages_.push_back(message); };
}

nb::list Messages::list() const {
  nb::list all;
  for (const std::string& message : messages_) all.append(text(message));
  return all;
}

}  // namespace clabi::python

// NOLINTNEXTLINE(readability-identifier-naming, performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  // What a program still holds when it exits is no fault of its own.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(clabi::python::translate);
  module.attr("version") = CLABI_VERSION;
  clabi::python::bind_field(module);
  clabi::python::bind_coordinates(module);
  clabi::python::bind_lines(module);
  clabi::python::bind_tracer(module);
}
