#pragma once

// Finds out whether a MemberList leaves out a member, which would silently become padding.

#include <cstddef>
#include <type_traits>

#include "clabi/layout/detail/members.hpp"

namespace clabi::detail {

template <class M, class Owner>
Owner* owner_of(M Owner::*pointer);

template <auto... Pointers>
using OwnerOf = std::remove_pointer_t<decltype((owner_of(Pointers), ...))>;

/// The most that a member and the padding after it can take in its struct.
template <class Struct, class M, class Owner>
constexpr std::size_t padded_size(M Owner::* /*pointer*/) {
  return (sizeof(M) + alignof(Struct) - 1) / alignof(Struct) * alignof(Struct);
}

/// A member is missing if reflection counts more, or if no padding could make the struct so large.
template <class Struct, auto... Pointers>
concept LeavesOut = member_count<Struct>()
> sizeof...(Pointers) || (padded_size<Struct>(Pointers) + ...) < sizeof(Struct);

/// Whether the member at `I` has an address that can be a template argument.
template <class T, std::size_t I>
concept Showable = (I < member_count<T>()) && requires {
  typename std::bool_constant<(T{}, true)>;
}
&&AddressableMember<T, I>;

/// The address of the first member from `I` on that is not listed, or 0 if it cannot be had.
template <class T, std::size_t I, auto... Pointers>
constexpr auto first_left_out() {
  if constexpr (!Showable<T, I>) {
    return 0;
  } else if constexpr (((name_in_address<member_address<T, I>()>() !=
                         name_in_address<Pointers>()) &&
                        ...)) {
    return member_address<T, I>();
  } else {
    return first_left_out<T, I + 1, Pointers...>();
  }
}

}  // namespace clabi::detail
