#pragma once

// Finds the members of an aggregate: initialisers count them, and a structured binding reaches
// them. Boost.PFR works the same way, but counts each element of a C array as a member.

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "clabi/layout/detail/names.hpp"
#include "clabi/layout/detail/shapes.hpp"

namespace clabi::detail {

inline constexpr std::size_t most_reflected_members = 100;

/// Works on the first N members of an aggregate. A pair of braces fills one member, even an array.
template <std::size_t N>
struct FirstMembers {
  template <class T, class Next>
  static constexpr bool precede = requires {
    T{Next{}};
  };
};

#define CLABI_BRACES(z, n, unused) {},
#define CLABI_FIRST_MEMBERS(z, n, unused)                           \
  template <>                                                       \
  struct FirstMembers<n> {                                          \
    template <class T, class Next>                                  \
    static constexpr bool precede = requires {                      \
      T{BOOST_PP_REPEAT_##z(n, CLABI_BRACES, ~) Next{}};            \
    };                                                              \
    template <class T, class Visitor>                               \
    static constexpr auto visit(T& value, const Visitor& visitor) { \
      auto& [BOOST_PP_ENUM_PARAMS_Z(z, n, member)] = value;         \
      return visitor(BOOST_PP_ENUM_PARAMS_Z(z, n, member));         \
    }                                                               \
  };
BOOST_PP_REPEAT_FROM_TO(1, 101, CLABI_FIRST_MEMBERS, ~)
#undef CLABI_FIRST_MEMBERS
#undef CLABI_BRACES

struct Anything {
  template <class T>
  operator T() const;
};

template <class T, class Owner>
concept Opaque = std::is_base_of_v<T, Owner> ||
    (std::is_union_v<T> && !KhronosVector<T> && !AdaptedVector<T>);

/// Initialises any one member of Owner, but no base class or union.
template <class Owner>
struct PlainMember {
  template <class T, std::enable_if_t<!Opaque<T, Owner>, int> = 0>
  operator T() const;

 private:
  // Not deleted, because clang would then go on to initialise the first member inside.
  template <class T, std::enable_if_t<Opaque<T, Owner>, long> = 0>
  operator T() const;
};

template <class T, std::size_t N = 0>
constexpr std::size_t count_members() {
  if constexpr (!FirstMembers<N>::template precede<T, Anything>) {
    return N;
  } else if constexpr (N < most_reflected_members &&
                       FirstMembers<N>::template precede<T, PlainMember<T>>) {
    return count_members<T, N + 1>();
  } else {
    return 0;
  }
}

/// The number of T's members, or 0 if reflection cannot see them all. A member that braces cannot
/// fill would end the count early.
template <class T>
constexpr std::size_t member_count() {
  if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T> && requires { T{}; }) {
    return count_members<T>();
  } else {
    return 0;
  }
}

/// Gives the members of T constant addresses without constructing a T.
template <class T>
union Specimen {
  char none;
  T value;
  constexpr Specimen() : none{} {}
  constexpr ~Specimen() {}  // NOLINT(modernize-use-equals-default): T's own may not be trivial
};

template <class T>
inline constexpr Specimen<T> specimen{};

/// Before version 18, clang takes a subobject's address as a template argument only in a class.
template <class T>
struct Address {
  const T* pointer;
};

template <std::size_t>
struct Skipped {
  template <class T>
  constexpr Skipped(const T& /*member*/) {}
};

template <class Before>
struct AddressOfNext;

template <std::size_t... Before>
struct AddressOfNext<std::index_sequence<Before...>> {
  template <class M, class... Later>
  constexpr Address<M> operator()(Skipped<Before>... /*before*/, const M& member,
                                  const Later&... /*later*/) const {
    return {std::addressof(member)};
  }
};

template <class T, std::size_t I>
constexpr auto member_address() {
  return FirstMembers<member_count<T>()>::visit(specimen<T>.value,
                                                AddressOfNext<std::make_index_sequence<I>>{});
}

/// A reference to a bit-field or a packed member binds to a copy, whose address is no constant.
template <class T, std::size_t I>
concept AddressableMember = requires {
  // Under g++'s undefined-behaviour sanitizer, a comparison with null is never a constant.
  typename std::bool_constant<(member_address<T, I>().pointer == member_address<T, I>().pointer)>;
  name_in_address<member_address<T, I>()>();
};

/// Fails to compile for a struct with such a member, with the compiler's own message that names it.
template <class T>
void bind_members(T* value) {
  FirstMembers<member_count<T>()>::visit(*value, [](auto&... /*members*/) {});
}

}  // namespace clabi::detail
