#pragma once

// Warns of a MemberList that leaves out a member, which would silently become padding.

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/layout/detail/members.hpp"
#include "clabi/layout/layout.hpp"
#include "clabi/layout/traits.hpp"

namespace clabi::detail {

/// Unlike a deprecation, this warning shows when clabi's headers count as the system's.
template <class T, auto... Place>
[[gnu::noinline,
  gnu::warning(
      "clabi: this struct's MemberList leaves out a member, which kernels then cannot "
      "see; list it, or say that you mean it with clabi::PartialMemberList")]] std::vector<Member>
left_out(std::vector<Member> members) {
  return members;
}

template <auto... Pointers>
std::true_type is_partial(const PartialMemberList<Pointers...>* list);
std::false_type is_partial(const void* list);

/// Warns of the first member from `I` on that is not listed, by its place if it has an address.
template <class T, std::size_t I, auto... Pointers>
std::vector<Member> first_left_out(std::vector<Member> members) {
  if constexpr (I == member_count<T>() || !requires { typename std::bool_constant<(T{}, true)>; }) {
    return left_out<T>(std::move(members));
  } else if constexpr (!AddressableMember<T, I>) {
    return left_out<T>(std::move(members));
  } else if constexpr (((name_in_address<member_address<T, I>()>() !=
                         name_in_address<Pointers>()) &&
                        ...)) {
    return left_out<T, member_address<T, I>()>(std::move(members));
  } else {
    return first_left_out<T, I + 1, Pointers...>(std::move(members));
  }
}

/// A member is missing if reflection counts more, or if no padding could make the struct so large.
template <class T, auto... Pointers>
std::vector<Member> checked_for_gaps(std::vector<Member> members) {
  constexpr std::size_t most_size =
      alignof(T) * (0 + ... + (1 + (sizeof(std::declval<T>().*Pointers) - 1) / alignof(T)));
  if constexpr (!decltype(is_partial(static_cast<Members<T>*>(nullptr)))::value &&
                (member_count<T>() > sizeof...(Pointers) || most_size < sizeof(T))) {
    return first_left_out<T, 0, Pointers...>(std::move(members));
  } else {
    return members;
  }
}

}  // namespace clabi::detail
