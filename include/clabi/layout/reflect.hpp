#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/layout/detail/enumerators.hpp"
#include "clabi/layout/detail/members.hpp"
#include "clabi/layout/detail/shapes.hpp"
#include "clabi/layout/layout.hpp"
#include "clabi/layout/traits.hpp"

namespace clabi {

/// The layout of T on the host. A type that cannot reach a device is refused at compile time.
template <class T>
const Layout& layout_of();

namespace detail {

Layout scalar_layout(Scalar scalar, bool is_enum = false);
Layout vector_layout(Scalar scalar, std::size_t length, std::size_t size, std::size_t alignment);
Layout array_layout(const Layout& element, std::size_t length);
/// An empty `name` is derived from `qualified_name`.
Layout struct_layout(std::string_view name, std::string_view qualified_name, std::size_t size,
                     std::size_t alignment, std::vector<Member> members);

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_enum_v<T>) {
    return scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, half>) {
    return Scalar::f16;
  } else if constexpr (std::is_same_v<T, char>) {
    return Scalar::i8;  // also where the host's char is unsigned
  } else {
    static_assert(!std::is_same_v<T, bool>,
                  "clabi: bool has no fixed size in OpenCL; use std::uint8_t or std::uint32_t");
    static_assert(sizeof(T) <= 8,
                  "clabi: OpenCL has no number wider than 64 bits; use double or "
                  "std::int64_t");
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
    return static_cast<Scalar>(2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 0 : 1));
  }
}

template <class T, class Shape>
Layout describe_vector() {
  using Element = typename Shape::Element;
  constexpr std::size_t n = Shape::length;
  static_assert(
      (n == 2 || n == 3 || n == 4 || n == 8 || n == 16) &&
          (sizeof(T) == n * sizeof(Element) || (n == 3 && sizeof(T) == 4 * sizeof(Element))),
      "clabi: AsVector needs 2, 3, 4, 8 or 16 elements that fill the type");
  return vector_layout(scalar_of<Element>(), n, sizeof(T), alignof(T));
}

/// A compiler's message on a refused member shows this function, and so the member's `Place`.
template <auto Place, class M>
Member describe_member(const void* owner, const M* member) {
  constexpr std::string_view name = name_in_address<Place>();
  static_assert(!is_opencl_keyword(name),
                "clabi: a member is named with an OpenCL keyword, such as global, local, constant, "
                "kernel or half; rename it");
  const auto offset = reinterpret_cast<const char*>(member) - static_cast<const char*>(owner);
  return {std::string(name), static_cast<std::size_t>(offset), layout_of<M>()};
}

template <class T, std::size_t I>
Member reflected_member() {
  // At run time, a sanitizer would object to the reference to a packed member.
  constexpr auto address = member_address<T, I>();
  return describe_member<address>(&specimen<T>, address.pointer);
}

template <class T>
void refuse_unaddressable() {
  static_assert(sizeof(T) == 0,
                "clabi: a bit-field or packed member, shown below, has no address; use whole "
                "integers for bit-fields, and #pragma pack or clabi::Members for a packed struct");
}

template <class T>
void refuse_uncopyable() {
  static_assert(std::is_trivially_copyable_v<T>,
                "clabi: only trivially copyable types can be sent to a device; use std::array in "
                "place of containers, and no virtual functions");
}

template <class T, std::size_t... I>
std::vector<Member> reflected_members(std::index_sequence<I...> /*positions*/) {
  static_assert(sizeof...(I) > 0,
                "clabi: reflection cannot see past constructors, base classes, unions or 100 "
                "members; list the members: template <> struct clabi::Members<T> : "
                "clabi::MemberList<&T::a, &T::b> {};");
  if constexpr ((AddressableMember<T, I> && ...)) {
    return {reflected_member<T, I>()...};
  } else {
    refuse_unaddressable<T>();
    bind_members<T>(nullptr);
    return {};
  }
}

template <class T, auto... Pointers>
std::vector<Member> listed_members(const PartialMemberList<Pointers...>& /*list*/) {
  const auto owner = std::make_unique<const Specimen<T>>();
  return {describe_member<Pointers>(owner.get(), &(owner->value.*Pointers))...};
}

template <class T>
std::vector<Member> describe_members() {
  if constexpr (requires(Members<T> list) { listed_members<T>(list); }) {
    // The constructor of the user's own struct gives any warning, so no system header hides it.
    Members<T> list;
    return listed_members<T>(list);
  } else {
    return reflected_members<T>(std::make_index_sequence<member_count<T>()>{});
  }
}

template <class T>
Layout describe() {
  constexpr bool is_pointer =
      std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_null_pointer_v<T>;
  static_assert(!is_pointer,
                "clabi: a host pointer means nothing on a device; pass a clabi::Buffer as an "
                "argument of its own, or store an index");
  if constexpr (is_pointer) {
    return {};
  } else if constexpr (!std::is_trivially_copyable_v<T>) {
    refuse_uncopyable<T>();
    // The member at fault is refused too, and so shown.
    if constexpr (member_count<T>() > 0) describe_members<T>();
    return {};
  } else if constexpr (std::is_enum_v<T>) {
    return describe_enum<T>(scalar_of<T>());
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, half>) {
    return scalar_layout(scalar_of<T>());
  } else if constexpr (AdaptedVector<T>) {
    return describe_vector<T, AsVector<T>>();
  } else if constexpr (KhronosVector<T>) {
    return describe_vector<T, ArrayShape<decltype(T::s)>>();
  } else if constexpr (Array<T>) {
    static_assert(ArrayShape<T>::length > 0, "clabi: OpenCL has no empty arrays; remove it");
    return array_layout(layout_of<typename ArrayShape<T>::Element>(), ArrayShape<T>::length);
  } else if constexpr (std::is_empty_v<T>) {
    static_assert(!std::is_empty_v<T>, "clabi: OpenCL has no empty structs; add a member");
    return {};
  } else {
    return struct_layout(opencl_name<T>, type_name<T>(), sizeof(T), alignof(T),
                         describe_members<T>());
  }
}

}  // namespace detail

template <class T>
const Layout& layout_of() {
  static const Layout layout = detail::describe<std::remove_cv_t<T>>();
  return layout;
}

/// OpenCL C typedefs for the given structs and all that they contain.
template <class... Structs>
std::string opencl_declarations() {
  return opencl_declarations({layout_of<Structs>()...});
}

}  // namespace clabi
