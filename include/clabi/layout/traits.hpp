#pragma once

#include <string_view>

#include "clabi/layout/detail/left_out.hpp"
#include "clabi/layout/vectors.hpp"

namespace clabi {

/// Specialise to give a struct another name in OpenCL C:
///   template <> inline constexpr std::string_view clabi::opencl_name<Grid<float>> = "Grid";
template <class T>
inline constexpr std::string_view opencl_name{};

/// A list for `Members` that omits some members on purpose. They become padding.
template <auto... MemberPointers>
struct PartialMemberList {};

/// A list of all members, for `Members`. The compiler warns if it can tell that one is missing.
template <auto... MemberPointers>
struct MemberList : PartialMemberList<MemberPointers...> {
  template <class Struct = detail::OwnerOf<MemberPointers...>>
  requires(!detail::LeavesOut<Struct, MemberPointers...>) constexpr MemberList() {}

  template <detail::LeavesOut<MemberPointers...> Struct = detail::OwnerOf<MemberPointers...>,
            auto LeftOut = detail::first_left_out<Struct, 0, MemberPointers...>()>
  [[deprecated(
      "clabi: this list leaves out a member, which kernels then cannot see; list it, or say that "
      "you mean it with clabi::PartialMemberList")]] constexpr MemberList() {}
};

/// Specialise for a struct with constructors, base classes or unions, which hide its members from
/// reflection:
///   template <> struct clabi::Members<Ray> : clabi::MemberList<&Ray::from, &Ray::to> {};
template <class T>
struct Members {};

}  // namespace clabi
