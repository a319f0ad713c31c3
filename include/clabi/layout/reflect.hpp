#pragma once

#include <bit>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/layout/detail/enumerators.hpp"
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

template <class M>
Member describe_member(std::string_view name, const void* owner, const M* member) {
  const auto offset = reinterpret_cast<const char*>(member) - static_cast<const char*>(owner);
  return {std::string(name), static_cast<std::size_t>(offset), layout_of<M>()};
}

template <class T, auto Pointer>
Member listed_member(const Specimen<T>& owner) {
  constexpr std::string_view name = name_in_address<Pointer>();
  static_assert(!is_opencl_keyword(name),
                "clabi: a member is named with an OpenCL keyword, such as global, local, constant, "
                "kernel or half; rename it");

  return describe_member(name, &owner, &(owner.value.*Pointer));
}

template <class T, std::size_t I>
Member reflected_member() {
  static_assert(AddressableMember<T, I>,
                "clabi: a bit-field or packed member has no address; use whole integers for "
                "bit-fields, and #pragma pack or clabi::Members for a packed struct");
  if constexpr (AddressableMember<T, I>) {
    constexpr std::string_view name = member_name<T, I>();
    static_assert(!is_opencl_keyword(name),
                  "clabi: a member is named with an OpenCL keyword, such as global, local, "
                  "constant, kernel or half; rename it");
    // At run time, a sanitizer would object to the reference to a packed member.
    constexpr auto address = member_address<T, I>();
    return describe_member(name, &specimen<T>, address.pointer);
  } else {
    return {};
  }
}

template <class T>
std::vector<Member> describe_members() {
  if constexpr (HasMemberList<T>) {
    return []<auto... Pointers>(MemberList<Pointers...>) {
      const auto owner = std::make_unique<const Specimen<T>>();
      return std::vector<Member>{listed_member<T, Pointers>(*owner)...};
    }
    (listed_members(Members<T>{}));
  } else if constexpr (is_reflectable<T>()) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return std::vector<Member>{reflected_member<T, I>()...};
    }
    (std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
  } else {
    static_assert(is_reflectable<T>(),
                  "clabi: reflection cannot see past C arrays, constructors, base classes, unions "
                  "or 100 members; list the members: template <> struct clabi::Members<T> : "
                  "clabi::MemberList<&T::a, &T::b> {};");
    return {};
  }
}

template <class T>
Layout describe() {
  constexpr bool is_pointer =
      std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_null_pointer_v<T>;
  static_assert(!is_pointer,
                "clabi: a host pointer means nothing on a device; pass a clabi::Buffer as an "
                "argument of its own, or store an index");
  static_assert(std::is_trivially_copyable_v<T>,
                "clabi: only trivially copyable types can be sent to a device; use std::array in "
                "place of containers, and no virtual functions");
  if constexpr (is_pointer || !std::is_trivially_copyable_v<T>) {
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
