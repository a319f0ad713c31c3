#pragma once

// What the generated tests use: random bytes go to a kernel, which reports every scalar's bits.
// The kernel also fills a struct from an initialiser, and has its own form of each enum.

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <random>
#include <tuple>
#include <vector>

#include "clabi/compute.hpp"
#include "support/testing.hpp"

namespace clabi::testing {

using Words = std::vector<std::uint64_t>;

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
void append(const std::array<T, N>& array, Words& words);

template <class T, std::size_t N>
void append(const T (&array)[N], Words& words) {
  for (const T& element : array) append(element, words);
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
#define HALVES(length, bits) as_half##length(bits)
#else
#define BITS(value, type) (value).bits
#define HALVES(length, bits) {bits}
#endif
)";

inline void check_words(const Words& found, const Words& expected, const std::string& source) {
  REQUIRE(found.size() == expected.size());
  std::string wrong;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] != expected[i])
      wrong += fmt::format("value {} is {:#x}, not {:#x}\n", i, found[i], expected[i]);
  }
  CHECK_MESSAGE(wrong.empty(), wrong, source);
}

struct TripCase {
  bool has_double;
  /// Whether the initialised struct has no packing and no array, at any depth.
  bool is_plain;
  /// Whether it has a 3-vector anywhere inside an array.
  bool has_triple_in_array;
  /// The kernel's enums, and the same with two values exchanged. Both may be empty.
  const char* enums;
  const char* wrong_enums;
  const char* kernel;
  /// The bits of the values in the kernel's initialiser.
  Words initialised;
};

/// The kernel takes `Args`, and initialises a `Made`.
template <class Made, class... Args>
void check_trip(const TripCase& given) {
  const bool fails_on_rusticl = !given.is_plain && runs_on("rusticl");
  if (fails_on_rusticl) skip("rusticl fails on initialisers with packing or arrays");
  const bool fails_on_nvidia = given.has_triple_in_array && runs_on("NVIDIA");
  if (fails_on_nvidia) skip("NVIDIA fails on initialisers with 3-vectors in arrays");
  const bool initialises = !fails_on_rusticl && !fails_on_nvidia;
  const auto source_with = [&](const char* enums) {
    return std::string("#define INITIALISES ") + (initialises ? "1" : "0") + bits_of_half + enums +
           given.kernel;
  };
  const std::string source = source_with(given.enums);
  using Trip = Kernel<Args..., std::uint32_t, Buffer<std::uint64_t>, Buffer<Made>>;
  if (given.has_double && !device().info().has_double) {
    return check_refusal<LayoutError>([&] { Trip(device(), source, "trip"); },
                                      {"double precision"});
  }
  const Trip trip(device(), source, "trip");
  std::mt19937 random(source.size());
  Words expected;
  // Braces make them in order.
  const std::tuple arguments{RandomArgument<Args>::make(random, expected)...};
  const Buffer<std::uint64_t> out(device(), Words(expected.size()));
  const Buffer<Made> made(device(), std::vector<Made>(1));
  std::apply([&](const auto&... each) { trip(Range{1}, each..., 0, out, made); }, arguments);
  check_words(out.read(), expected, source);
  Words initialised;
  append(made.read()[0], initialised);
  if (initialises) check_words(initialised, given.initialised, source);
  if (*given.wrong_enums == '\0') return;
  check_refusal<LayoutError>([&] { Trip(device(), source_with(given.wrong_enums), "trip"); },
                             {"would misread an enum"});
}

}  // namespace clabi::testing
