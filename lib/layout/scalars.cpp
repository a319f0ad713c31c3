#include "layout/scalars.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

#include "clabi/layout/vectors.hpp"
#include "support/half.hpp"

namespace clabi {

half half::from_float(float value) {
  const unsigned sign = std::signbit(value) ? 0x8000U : 0U;
  const float magnitude = std::fabs(value);
  unsigned rest = 0x7c00U;
  if (std::isnan(value)) {
    rest = 0x7e00U;
  } else if (magnitude < 65520.0F) {
    // Counting in units of the last place lets a carry run on into the exponent.
    const int exponent = magnitude < 0x1p-14F ? -14 : std::ilogb(magnitude);
    const auto units = static_cast<unsigned>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    rest = (static_cast<unsigned>(exponent + 14) << 10U) + units;
  }
  return {static_cast<std::uint16_t>(sign | rest)};
}

half::operator float() const { return detail::half_to_float(bits); }

namespace detail {
namespace {

struct ScalarFacts {
  std::string_view name;
  std::size_t size;
  bool floating;
  bool is_signed;
};

// In the order of the enumerators.
constexpr std::array<ScalarFacts, 11> scalars{{{"char", 1, false, true},
                                               {"uchar", 1, false, false},
                                               {"short", 2, false, true},
                                               {"ushort", 2, false, false},
                                               {"int", 4, false, true},
                                               {"uint", 4, false, false},
                                               {"long", 8, false, true},
                                               {"ulong", 8, false, false},
                                               {"half", 2, true, true},
                                               {"float", 4, true, true},
                                               {"double", 8, true, true}}};

const ScalarFacts& facts(Scalar scalar) { return scalars.at(static_cast<std::size_t>(scalar)); }

std::string format_number(Scalar scalar, std::uint64_t bits) {
  switch (scalar) {
    case Scalar::f16:
      return fmt::to_string(static_cast<float>(half{static_cast<std::uint16_t>(bits)}));
    case Scalar::f32: return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case Scalar::f64: return fmt::to_string(std::bit_cast<double>(bits));
    default: break;
  }
  if (!is_signed_integer(scalar)) return fmt::to_string(bits);
  const std::size_t unused = 64 - 8 * scalar_size(scalar);
  return fmt::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
}

}  // namespace

std::string_view scalar_name(Scalar scalar) { return facts(scalar).name; }
std::size_t scalar_size(Scalar scalar) { return facts(scalar).size; }
bool is_floating(Scalar scalar) { return facts(scalar).floating; }
bool is_signed_integer(Scalar scalar) { return facts(scalar).is_signed && !is_floating(scalar); }

Scalar bits_type(Scalar scalar) {
  return find_scalar(scalar_size(scalar), false, false).value_or(scalar);
}

std::optional<Scalar> find_scalar(std::size_t size, bool floating, bool is_signed) {
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    const ScalarFacts& each = scalars[i];
    if (each.size == size && each.floating == floating && each.is_signed == is_signed) {
      return static_cast<Scalar>(i);
    }
  }
  return std::nullopt;
}

std::string format_value(Scalar scalar, std::uint64_t bits) {
  return fmt::format("{} (0x{:0{}x})", format_number(scalar, bits), bits, 2 * scalar_size(scalar));
}

}  // namespace detail
}  // namespace clabi
