#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clabi {

/// OpenCL's scalar types: signed and unsigned integers and floating-point numbers, by width.
enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

struct Member;

/// Where the bytes of a type lie. `layout_of<T>()` gives the host's.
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
  /// A struct's name in OpenCL C, and in C++ with its namespaces.
  std::string name{};
  std::string qualified_name{};
  /// A struct's members by ascending offset. An array has one unnamed member: its first element.
  std::vector<Member> members;

  bool operator==(const Layout& other) const;
};

struct Member {
  std::string name;
  std::size_t offset = 0;
  Layout layout;

  bool operator==(const Member&) const = default;
};

/// OpenCL C typedefs for the structs in `layouts` and all that they contain, with every padding
/// byte and the alignment spelled out.
std::string opencl_declarations(const std::vector<Layout>& layouts);

}  // namespace clabi
