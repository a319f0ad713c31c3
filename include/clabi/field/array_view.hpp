#pragma once

#include <array>
#include <concepts>
#include <cstddef>

namespace clabi {

namespace detail {
class ViewReader;
template <class T>
concept FloatOrDouble = std::same_as<T, float> || std::same_as<T, double>;
}  // namespace detail

/// Refers to one number for each point or cell of a grid, in your own memory. Strides are in bytes,
/// and may be negative or 0.
class ArrayView {
 public:
  /// A view whose numbers are all 0.
  ArrayView() = default;

  /// The grid's first axis runs fastest, and each number lies `stride` after the one before.
  template <detail::FloatOrDouble Number>
  ArrayView(const Number* first, std::ptrdiff_t stride = sizeof(Number))
      : first_(first), number_size_(sizeof(Number)), strides_{stride, 0, 0}, is_one_run_(true) {}

  /// Takes a separate stride for each of the grid's axes.
  template <detail::FloatOrDouble Number>
  ArrayView(const Number* first, const std::array<std::ptrdiff_t, 3>& strides)
      : first_(first), number_size_(sizeof(Number)), strides_(strides) {}

 private:
  friend class detail::ViewReader;
  const void* first_ = nullptr;
  std::size_t number_size_ = 0;
  std::array<std::ptrdiff_t, 3> strides_{};
  bool is_one_run_ = false;
};

}  // namespace clabi
