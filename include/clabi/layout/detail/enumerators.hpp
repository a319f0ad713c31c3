#pragma once

// Finds an enum's names. C++20 cannot list them, but the compiler spells a template argument by its
// name if it has one, so likely values are tried.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "clabi/layout/detail/names.hpp"
#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// The values to try in an enum of `Size` bytes: -128 to 1023, and then each power of two.
template <std::size_t Size>
inline constexpr auto likely_values = [] {
  constexpr std::size_t run = Size == 1 ? 256 : 128 + 1024;
  std::array<std::int64_t, (Size == 1 ? run : run + 8 * Size - 10)> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = i < run ? static_cast<std::int64_t>(i) - 128 : std::int64_t{1} << (i - run + 10);
  }
  return values;
}();

/// A static_cast to a value outside an enum's range would not be a constant expression.
template <class Enum>
constexpr Enum likely_enumerator(std::size_t index) {
  return std::bit_cast<Enum>(
      static_cast<std::underlying_type_t<Enum>>(likely_values<sizeof(Enum)>[index]));
}

template <auto... Values>
constexpr auto spelled_values() {
  return std::string_view(CLABI_SIGNATURE);
}

template <class Enum, std::size_t... I>
constexpr std::string_view spelled_enumerators(std::index_sequence<I...> /*indices*/) {
  if constexpr (requires { spelled_values<likely_enumerator<Enum>(I)...>(); }) {
    return spelled_values<likely_enumerator<Enum>(I)...>();
  } else {
    return {};
  }
}

/// `spelled` is what spelled_values() gives for `values`.
Layout enum_layout(Scalar scalar, std::string_view qualified_name,
                   std::span<const std::int64_t> values, std::string_view spelled);

template <class Enum>
Layout describe_enum(Scalar scalar) {
  constexpr const auto& values = likely_values<sizeof(Enum)>;
  constexpr std::string_view spelled =
      spelled_enumerators<Enum>(std::make_index_sequence<likely_values<sizeof(Enum)>.size()>{});
  return enum_layout(scalar, type_name<Enum>(), values, spelled);
}

}  // namespace clabi::detail
