#pragma once

// Sorts C++ types into the shapes that OpenCL has, and finds the structs that Boost.PFR would
// fail on, so that they get one readable error.

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "clabi/layout/detail/names.hpp"
#include "clabi/layout/traits.hpp"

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

template <auto... Pointers>
constexpr MemberList<Pointers...> listed_members(MemberList<Pointers...> list) {
  return list;
}

template <class T>
concept HasMemberList = requires {
  listed_members(Members<T>{});
};

/// Initialises any one member of Owner, but no base class or union.
template <class Owner, std::size_t>
struct AnyMember {
  template <class T>
  static constexpr bool opaque = std::is_base_of_v<T, Owner> ||
                                 (std::is_union_v<T> && !KhronosVector<T> && !AdaptedVector<T>);
  template <class T, std::enable_if_t<!opaque<T>, int> = 0>
  operator T() const;

 private:
  // Not deleted, because clang would then go on to initialise the first member inside.
  template <class T, std::enable_if_t<opaque<T>, long> = 0>
  operator T() const;
};

template <std::size_t>
struct Anything {
  template <class T>
  operator T() const;
};

template <class T, std::size_t... I>
constexpr bool takes_initialisers(std::index_sequence<I...> /*positions*/) {
  return requires { T{Anything<I>{}...}; };
}

template <class T, std::size_t... I>
constexpr bool takes_plain_members(std::index_sequence<I...> /*positions*/) {
  return requires { T{AnyMember<T, I>{}...}; };
}

/// A C array takes one initialiser an element, but a pair of braces fills all of it, which leaves
/// the initialisers after it without a place.
template <class T, std::size_t... Before, std::size_t... After>
constexpr bool takes_braces_between(std::index_sequence<Before...> /*before*/,
                                    std::index_sequence<After...> /*after*/) {
  return requires { T{Anything<Before>{}..., {}, Anything<After>{}...}; };
}

template <class T, std::size_t... I>
constexpr bool has_no_c_array(std::index_sequence<I...> /*positions*/) {
  return (takes_braces_between<T>(std::make_index_sequence<I>{},
                                  std::make_index_sequence<sizeof...(I) - 1 - I>{}) &&
          ...);
}

inline constexpr std::size_t most_reflected_members = 100;  // Boost.PFR's limit

template <class T, std::size_t N = 0>
constexpr std::size_t count_initialisers() {
  if constexpr (N <= most_reflected_members &&
                takes_initialisers<T>(std::make_index_sequence<N + 1>{})) {
    return count_initialisers<T, N + 1>();
  } else {
    return N;
  }
}

template <class T>
constexpr bool is_reflectable() {
  if constexpr (!std::is_aggregate_v<T> || std::is_union_v<T>) {
    return false;
  } else {
    constexpr std::size_t count = count_initialisers<T>();
    constexpr auto positions =
        std::make_index_sequence<(count <= most_reflected_members ? count : 0)>{};
    return positions.size() > 0 && takes_plain_members<T>(positions) &&
           has_no_c_array<T>(positions);
  }
}

/// A reference to a bit-field or a packed member binds to a copy, whose address is no constant.
template <class T, std::size_t I>
concept AddressableMember = requires {
  // Under g++'s undefined-behaviour sanitizer, a comparison with null is never a constant.
  typename std::bool_constant<(member_address<T, I>().pointer == member_address<T, I>().pointer)>;
  name_in_address<member_address<T, I>()>();
};

}  // namespace clabi::detail
