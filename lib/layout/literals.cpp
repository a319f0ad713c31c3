#include "layout/literals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>
#include <vector>

#include "clabi/error.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

template <class T>
T loaded(std::span<const std::byte> bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

/// Hexadecimal digits leave no rounding to the driver's compiler.
std::string floating_literal(double value, bool is_double) {
  const char* sign = std::signbit(value) ? "-" : "";
  if (std::isfinite(value))
    return fmt::format("({}{:a}{})", sign, std::abs(value), is_double ? "" : "f");
  return fmt::format("({}({}){})", sign, is_double ? "double" : "float",
                     std::isnan(value) ? "NAN" : "INFINITY");
}

std::string scalar_literal(Scalar scalar, std::span<const std::byte> bytes) {
  switch (scalar) {
    case Scalar::i8: return integer_literal(scalar, loaded<std::int8_t>(bytes));
    case Scalar::u8: return integer_literal(scalar, loaded<std::uint8_t>(bytes));
    case Scalar::i16: return integer_literal(scalar, loaded<std::int16_t>(bytes));
    case Scalar::u16: return integer_literal(scalar, loaded<std::uint16_t>(bytes));
    case Scalar::i32: return integer_literal(scalar, loaded<std::int32_t>(bytes));
    case Scalar::u32: return integer_literal(scalar, loaded<std::uint32_t>(bytes));
    case Scalar::i64:
    case Scalar::u64: return integer_literal(scalar, loaded<std::int64_t>(bytes));
    case Scalar::f32: return floating_literal(static_cast<double>(loaded<float>(bytes)), false);
    case Scalar::f64: return floating_literal(loaded<double>(bytes), true);
    case Scalar::f16: break;
  }
  throw InputError("a constant cannot hold a half, which not every device can spell; use a float");
}

}  // namespace

std::string integer_literal(Scalar scalar, std::int64_t value) {
  if (scalar == Scalar::u32) return fmt::format("{}U", value);
  if (scalar == Scalar::u64) return fmt::format("{}UL", static_cast<std::uint64_t>(value));
  const char* suffix = scalar == Scalar::i64 ? "L" : "";
  if (value >= 0) return fmt::format("{}{}", value, suffix);
  // The least value of a type has no positive twin to negate.
  if (value == (scalar == Scalar::i64 ? INT64_MIN : INT32_MIN))
    return fmt::format("({}{} - 1)", value + 1, suffix);
  return fmt::format("({}{})", value, suffix);
}

std::string literal(const Layout& layout, std::span<const std::byte> bytes) {
  if (layout.kind == Layout::Kind::scalar) return scalar_literal(layout.scalar, bytes);
  std::vector<std::string> items;
  if (layout.kind == Layout::Kind::vector) {
    const std::string_view element = scalar_name(layout.scalar);
    for (std::size_t i = 0; i < layout.length; ++i) {
      items.push_back(scalar_literal(layout.scalar, bytes.subspan(i * scalar_size(layout.scalar))));
    }
    return fmt::format("(({}{})({}))", element, layout.length, fmt::join(items, ", "));
  }
  for (const Member& member : layout.members) {
    // An array has one member, its first element.
    for (std::size_t i = 0; i < layout.length; ++i) {
      const auto held = bytes.subspan(member.offset + i * member.layout.size);
      items.push_back((member.name.empty() ? "" : fmt::format(".{} = ", member.name)) +
                      literal(member.layout, held));
    }
  }
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string enum_text(const Layout& layout) {
  if (layout.enumerators.empty()) {
    throw InputError(fmt::format(
        "the enum {} has no enumerator that clabi can see, from -128 to 1023 or a power of two; "
        "give its values as constants",
        layout.qualified_name));
  }
  std::string text = fmt::format("typedef {} {};\n", scalar_name(layout.scalar), layout.name);
  for (const auto& [name, value] : layout.enumerators) {
    text +=
        fmt::format("#define {}_{} {}\n", layout.name, name, integer_literal(layout.scalar, value));
  }
  return text;
}

}  // namespace clabi::detail
