#pragma once

// What the generated tests use: random bytes go to a kernel, which reports every scalar's bits.

#include <array>
#include <cstring>
#include <random>
#include <tuple>
#include <vector>

#include "clabi/compute.hpp"
#include "support/testing.hpp"

namespace clabi::testing {

using Words = std::vector<std::uint64_t>;

template <class T>
struct EnumOf {
  enum class Type : T {};
};
template <class T>
using Enum = typename EnumOf<T>::Type;

/// Members of packed structs are not aligned, so they are only ever copied as bytes.
inline void append_scalars(const void* from, std::size_t size, std::size_t count, Words& words) {
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&words.emplace_back(0), static_cast<const char*>(from) + i * size, size);
  }
}

template <class T>
requires std::is_scalar_v<T> || std::is_same_v<T, half>
void append(const T& value, Words& words) { append_scalars(&value, sizeof(T), 1, words); }

template <class T, std::size_t N>
void append(const Vector<T, N>& vector, Words& words) {
  append_scalars(&vector, sizeof(T), N, words);
}

template <class T, std::size_t N>
void append(const std::array<T, N>& array, Words& words) {
  for (const T& element : array) append(element, words);
}

template <class T>
struct RandomArgument {
  static T make(std::mt19937& random, Words& expected) {
    T value;
    for (std::byte& byte : std::as_writable_bytes(std::span(&value, 1))) byte = std::byte(random());
    append(value, expected);
    return value;
  }
};

template <class T>
struct RandomArgument<Buffer<const T>> {
  static Buffer<const T> make(std::mt19937& random, Words& expected) {
    return Buffer<T>(device(), std::vector{T{}, RandomArgument<T>::make(random, expected)});
  }
};

template <class T>
struct RandomArgument<Constant<T>> : RandomArgument<Buffer<const T>> {};

inline constexpr const char* bits_of_half = R"(
#ifdef cl_khr_fp16
#define BITS(value, type) as_##type(value)
#else
#define BITS(value, type) (value).bits
#endif
)";

template <class... Args>
void check_trip(bool has_double, const char* kernel) {
  const std::string source = std::string(bits_of_half) + kernel;
  using Trip = Kernel<Args..., std::uint32_t, Buffer<std::uint64_t>>;
  if (has_double && !device().info().has_double) {
    return check_refusal<LayoutError>([&] { Trip(device(), source, "trip"); },
                                      {"double precision"});
  }
  const Trip trip(device(), source, "trip");
  std::mt19937 random(source.size());
  Words expected;
  // Braces make them in order.
  const std::tuple arguments{RandomArgument<Args>::make(random, expected)...};
  const Buffer<std::uint64_t> out(device(), Words(expected.size()));
  std::apply([&](const auto&... each) { trip(Range{1}, each..., 0, out); }, arguments);
  CHECK_MESSAGE(out.read() == expected, source);
}

}  // namespace clabi::testing
