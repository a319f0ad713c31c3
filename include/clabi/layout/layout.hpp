#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clabi {

/// OpenCL's scalar types: signed and unsigned integers and floating-point numbers, by width.
enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

struct Member;

/// One named value of an enum.
struct Enumerator {
  std::string name;
  std::int64_t value = 0;

  bool operator==(const Enumerator&) const = default;
};

/// The memory layout of a type. `layout_of<T>()` gives the host's.
struct Layout {
  enum class Kind { scalar, vector, array, structure };

  Kind kind = Kind::scalar;
  std::size_t size = 0;
  std::size_t alignment = 1;
  /// The type of a scalar, or of a vector's elements.
  Scalar scalar = Scalar::u8;
  /// An enum is laid out as its underlying integer.
  bool is_enum = false;
  /// The number of elements in a vector or array.
  std::size_t length = 1;
  /// The name of a struct or enum in OpenCL C, and in C++ with its namespaces.
  std::string name{};
  std::string qualified_name{};
  /// A struct's members by ascending offset. An array has one unnamed member: its first element.
  std::vector<Member> members;
  /// An enum's names by ascending value: one for each value from -128 to 1023 or power of two.
  std::vector<Enumerator> enumerators{};

  bool operator==(const Layout& other) const;
};

/// One member of a struct, with its offset in bytes.
struct Member {
  std::string name;
  std::size_t offset = 0;
  Layout layout;

  bool operator==(const Member&) const = default;
};

/// OpenCL C typedefs for the structs in `layouts` and all that they contain. Each has the host's
/// offsets, size and alignment.
std::string opencl_declarations(const std::vector<Layout>& layouts);

}  // namespace clabi
