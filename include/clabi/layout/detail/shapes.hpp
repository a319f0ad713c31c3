#pragma once

// Sorts C++ types into the shapes that OpenCL has.

#include <array>
#include <cstddef>
#include <type_traits>

#include "clabi/layout/vectors.hpp"

namespace clabi::detail {

template <class T>
concept AdaptedVector = requires {
  AsVector<T>::length;
};

/// cl_float4 and its kin, known by their shape so that no OpenCL header is needed.
template <class T>
concept KhronosVector =
    std::is_union_v<T> && sizeof(T::s) == sizeof(T) && std::alignment_of_v<T> == sizeof(T) &&
    (std::extent_v<decltype(T::s)> > 1);

template <class T>
struct ArrayShape {};
template <class T, std::size_t N>
struct ArrayShape<T[N]> : VectorOf<T, N> {};
template <class T, std::size_t N>
struct ArrayShape<std::array<T, N>> : VectorOf<T, N> {};

template <class T>
concept Array = requires {
  ArrayShape<T>::length;
};

}  // namespace clabi::detail
