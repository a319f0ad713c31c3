#include "binding.hpp"

namespace clabi::python {
namespace {

template <class Number>
ArrayView numbers_in(const Py_buffer& buffer) {
  const auto* first = static_cast<const Number*>(buffer.buf);
  if (buffer.ndim == 1) return {first, buffer.strides[0]};
  return {first, std::array{buffer.strides[0], buffer.strides[1], buffer.strides[2]}};
}

template <class Signed>
IndexView indices_in(const Py_buffer& buffer) {
  const auto count = static_cast<std::size_t>(buffer.len / buffer.itemsize);
  // The formats of unsigned integers end in a capital letter.
  if (std::string_view(buffer.format).back() >= 'a')
    return std::span(static_cast<const Signed*>(buffer.buf), count);
  return std::span(static_cast<const std::make_unsigned_t<Signed>*>(buffer.buf), count);
}

}  // namespace

const Py_buffer& HeldArrays::hold(nb::handle array) {
  const nb::object view = nb::steal(PyMemoryView_FromObject(array.ptr()));
  if (!view.is_valid()) throw nb::python_error();
  views_.push_back(shared(view));
  return *PyMemoryView_GET_BUFFER(view.ptr());
}

ArrayView HeldArrays::numbers(nb::handle array) {
  if (array.is_none()) return {};
  const Py_buffer& buffer = hold(array);
  return buffer.itemsize == sizeof(float) ? numbers_in<float>(buffer) : numbers_in<double>(buffer);
}

IndexView HeldArrays::indices(nb::handle array) {
  if (array.is_none()) return {};
  const Py_buffer& buffer = hold(array);
  if (buffer.itemsize == sizeof(std::int64_t)) return indices_in<std::int64_t>(buffer);
  if (buffer.itemsize == sizeof(std::int32_t)) return indices_in<std::int32_t>(buffer);
  if (buffer.itemsize == sizeof(std::int16_t)) return indices_in<std::int16_t>(buffer);
  return indices_in<std::int8_t>(buffer);
}

}  // namespace clabi::python
