#pragma once

#include <cstddef>
#include <cstdint>

namespace clabi {

/// An IEEE 754 binary16 number, for storage. Convert it to float to compute with it.
struct half {
  std::uint16_t bits;

  /// Rounds to the nearest half, ties to even.
  static half from_float(float value);
  explicit operator float() const;
  bool operator==(const half&) const = default;
};

/// The host twin of an OpenCL vector, with its size and alignment. Up to four elements are named
/// x, y, z and w; longer vectors hold an array `s`.
template <class T, std::size_t N>
struct alignas(N * sizeof(T)) Vector {
  static_assert(N == 8 || N == 16, "clabi: an OpenCL vector has 2, 3, 4, 8 or 16 elements");
  T s[N];
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 3> {
  T x, y, z;
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 4> {
  T x, y, z, w;
  bool operator==(const Vector&) const = default;
};

/// The base for a specialisation of AsVector: N elements of type T.
template <class T, std::size_t N>
struct VectorOf {
  using Element = T;
  static constexpr std::size_t length = N;
};

/// Specialise to pass a type of your own as an OpenCL vector:
///   template <> struct clabi::AsVector<glm::vec4> : clabi::VectorOf<float, 4> {};
template <class T>
struct AsVector {};

template <class T, std::size_t N>
struct AsVector<Vector<T, N>> : VectorOf<T, N> {};

using char2 = Vector<std::int8_t, 2>;
using char3 = Vector<std::int8_t, 3>;
using char4 = Vector<std::int8_t, 4>;
using char8 = Vector<std::int8_t, 8>;
using char16 = Vector<std::int8_t, 16>;
using uchar2 = Vector<std::uint8_t, 2>;
using uchar3 = Vector<std::uint8_t, 3>;
using uchar4 = Vector<std::uint8_t, 4>;
using uchar8 = Vector<std::uint8_t, 8>;
using uchar16 = Vector<std::uint8_t, 16>;
using short2 = Vector<std::int16_t, 2>;
using short3 = Vector<std::int16_t, 3>;
using short4 = Vector<std::int16_t, 4>;
using short8 = Vector<std::int16_t, 8>;
using short16 = Vector<std::int16_t, 16>;
using ushort2 = Vector<std::uint16_t, 2>;
using ushort3 = Vector<std::uint16_t, 3>;
using ushort4 = Vector<std::uint16_t, 4>;
using ushort8 = Vector<std::uint16_t, 8>;
using ushort16 = Vector<std::uint16_t, 16>;
using int2 = Vector<std::int32_t, 2>;
using int3 = Vector<std::int32_t, 3>;
using int4 = Vector<std::int32_t, 4>;
using int8 = Vector<std::int32_t, 8>;
using int16 = Vector<std::int32_t, 16>;
using uint2 = Vector<std::uint32_t, 2>;
using uint3 = Vector<std::uint32_t, 3>;
using uint4 = Vector<std::uint32_t, 4>;
using uint8 = Vector<std::uint32_t, 8>;
using uint16 = Vector<std::uint32_t, 16>;
using long2 = Vector<std::int64_t, 2>;
using long3 = Vector<std::int64_t, 3>;
using long4 = Vector<std::int64_t, 4>;
using long8 = Vector<std::int64_t, 8>;
using long16 = Vector<std::int64_t, 16>;
using ulong2 = Vector<std::uint64_t, 2>;
using ulong3 = Vector<std::uint64_t, 3>;
using ulong4 = Vector<std::uint64_t, 4>;
using ulong8 = Vector<std::uint64_t, 8>;
using ulong16 = Vector<std::uint64_t, 16>;
using half2 = Vector<half, 2>;
using half3 = Vector<half, 3>;
using half4 = Vector<half, 4>;
using half8 = Vector<half, 8>;
using half16 = Vector<half, 16>;
using float2 = Vector<float, 2>;
using float3 = Vector<float, 3>;
using float4 = Vector<float, 4>;
using float8 = Vector<float, 8>;
using float16 = Vector<float, 16>;
using double2 = Vector<double, 2>;
using double3 = Vector<double, 3>;
using double4 = Vector<double, 4>;
using double8 = Vector<double, 8>;
using double16 = Vector<double, 16>;

}  // namespace clabi
