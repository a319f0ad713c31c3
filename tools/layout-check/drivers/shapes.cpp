#include "layout-check/drivers/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "clabi/compute/program.hpp"
#include "clabi/error.hpp"
#include "clabi/trace/parameters.hpp"
#include "shape_sources.hpp"

namespace clabi::tools {
namespace {

// The host's side of plain_shapes.cl.
// clang-format off
struct TwoInts { std::int32_t a, b; };
struct TwoDoubles { double a, b; };
struct ThreeFloats { float x, y, z; };
struct ThreeChars { std::int8_t a, b, c; };
struct TailPadding { std::int32_t a; std::int8_t b; };
struct InnerPadding { std::int8_t a; std::int64_t b; std::int16_t c, d; std::int32_t e; };
#pragma pack(push, 1)
struct Packed { std::int8_t a; std::int32_t b; };
#pragma pack(pop)
struct WithFloat3 { float a; float3 b; std::uint32_t c; };
struct WithFloat8 { std::int8_t a; float8 b; };
struct alignas(64) OverAligned { std::int32_t a; };
struct Nested { std::int16_t a; TailPadding b; ThreeFloats c; };
struct WithArray { std::int32_t count; std::array<float, 8> weights; };
struct alignas(32) AlignedArray { std::array<std::int32_t, 20> a; };
struct Large { std::array<std::uint32_t, 2048> words; };
struct Huge { std::array<std::uint32_t, 16384> words; };
struct WithBool { bool a; std::int32_t b; };
struct WithSize { std::size_t a; };
struct WithKeyword { std::int32_t local, b; };
// clang-format on

/// Reflection refuses these structs, so this lists the one member to read.
template <class Struct, class Type>
std::vector<Layout> with_member(const char* name, const char* member, std::size_t offset) {
  return {detail::struct_layout(name, name, sizeof(Struct), alignof(Struct),
                                {{member, offset, layout_of<Type>()}})};
}

}  // namespace

const std::vector<Shape>& built_in_shapes() {
  static const std::vector<Shape> shapes{
      {"streamlines", "GenerationParameters, UniformGridInfo",
       structs<GenerationParameters, UniformGridInfo>()},
      {"two-ints", "{int; int}", structs<TwoInts>()},
      {"two-doubles", "{double; double}", structs<TwoDoubles>()},
      {"three-floats", "{float; float; float}", structs<ThreeFloats>()},
      {"three-chars", "{char; char; char}", structs<ThreeChars>()},
      {"tail-padding", "{int; char}", structs<TailPadding>()},
      {"inner-padding", "{char; long; short; short; int}", structs<InnerPadding>()},
      {"packed", "packed {char; int}", structs<Packed>()},
      {"float3", "{float; float3; uint}", structs<WithFloat3>()},
      {"float8", "{char; float8}", structs<WithFloat8>()},
      {"over-aligned", "aligned(64) {int}", structs<OverAligned>()},
      {"nested", "{short; {int; char}; {3 floats}}", structs<Nested>()},
      {"several", "{3 chars}, {char; float8}, {int; int}",
       structs<ThreeChars, WithFloat8, TwoInts>()},
      {"array", "{int; float[8]}, indexed at run time", structs<WithArray>()},
      {"aligned-array", "aligned(32) {int[20]}, indexed at run time", structs<AlignedArray>()},
      {"8-kb", "{uint[2048]}, indexed at run time", structs<Large>()},
      {"64-kb", "{uint[16384]}, indexed at run time", structs<Huge>()},
      {"bool", "{bool; int}",
       with_member<WithBool, std::int32_t>("WithBool", "b", offsetof(WithBool, b)), true},
      {"size_t", "{size_t}", with_member<WithSize, std::size_t>("WithSize", "a", 0), true},
      {"keyword", "{int local; int}",
       with_member<WithKeyword, std::int32_t>("WithKeyword", "b", offsetof(WithKeyword, b)), true}};
  return shapes;
}

const Shape& find_shape(const std::string& name) {
  std::vector<std::string> names;
  for (const Shape& shape : built_in_shapes()) {
    if (shape.name == name) return shape;
    names.push_back(shape.name);
  }
  throw InputError(
      fmt::format("there is no shape '{}'; choose among {}", name, fmt::join(names, ", ")));
}

std::string plain_declarations() { return detail::shape_sources::plain_shapes; }

}  // namespace clabi::tools
