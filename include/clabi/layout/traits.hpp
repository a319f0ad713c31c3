#pragma once

#include <cstddef>
#include <string_view>

#include "clabi/layout/vectors.hpp"

namespace clabi {

/// Specialise to give a struct another name in OpenCL C:
///   template <> inline constexpr std::string_view clabi::opencl_name<Grid<float>> = "Grid";
template <class T>
inline constexpr std::string_view opencl_name{};

template <auto... MemberPointers>
struct MemberList {};

/// A list that leaves members out on purpose. They become padding.
template <auto... MemberPointers>
struct PartialMemberList : MemberList<MemberPointers...> {};

/// Specialise for a struct with constructors, base classes or unions, which hide its members from
/// reflection:
///   template <> struct clabi::Members<Ray> : clabi::MemberList<&Ray::from, &Ray::to> {};
template <class T>
struct Members {};

template <class T, std::size_t N>
struct VectorOf {
  using Element = T;
  static constexpr std::size_t length = N;
};

/// Specialise to pass a type of your own as an OpenCL vector:
///   template <> struct clabi::AsVector<glm::vec4> : clabi::VectorOf<float, 4> {};
template <class T>
struct AsVector {};

template <class T, std::size_t N>
struct AsVector<Vector<T, N>> : VectorOf<T, N> {};

}  // namespace clabi
