#include "io/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/parse_number.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t run_length = 3 * 2048;

/// IEEE's 16-bit float.
struct HalfBits {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10U & 31;
    const int fraction = bits & 1023;
    double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::nan("");
    return bits >> 15U != 0 ? -size : size;
  }
};

template <class Number>
void decode_as(std::span<const std::byte> bytes, bool swap, std::span<double> numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::array<std::byte, sizeof(Number)> raw{};
    std::memcpy(raw.data(), &bytes[i * sizeof(Number)], sizeof(Number));
    if (swap) std::ranges::reverse(raw);
    numbers[i] = static_cast<double>(std::bit_cast<Number>(raw));
  }
}

template <class Signed>
auto integer_decoder(NumberType type) {
  return type.sort == NumberType::Sort::signed_integer ? decode_as<Signed>
                                                       : decode_as<std::make_unsigned_t<Signed>>;
}

auto decoder(NumberType type) {
  if (type.sort == NumberType::Sort::floating) {
    if (type.size == 2) return decode_as<HalfBits>;
    if (type.size > 8) return decode_as<long double>;
    return type.size == 4 ? decode_as<float> : decode_as<double>;
  }
  switch (type.size) {
    case 1: return integer_decoder<std::int8_t>(type);
    case 2: return integer_decoder<std::int16_t>(type);
    case 4: return integer_decoder<std::int32_t>(type);
    default: return integer_decoder<std::int64_t>(type);
  }
}

}  // namespace

void read_binary_numbers(const ByteReader& bytes, NumberType type, std::endian order,
                         std::size_t count, const NumberSink& sink) {
  std::vector<std::byte> raw(std::min(run_length, count) * type.size);
  std::vector<double> numbers;
  for (std::size_t first = 0; first < count; first += run_length) {
    numbers.resize(std::min(run_length, count - first));
    bytes(std::span(raw).first(numbers.size() * type.size));
    decoder(type)(raw, order != std::endian::native, numbers);
    sink(first, numbers);
  }
}

void read_text_numbers(InputFile& file, std::size_t count, std::string_view array,
                       const NumberSink& sink) {
  file.require(count, 1, "numbers of " + quote(array));
  std::vector<double> numbers;
  for (std::size_t first = 0; first < count; first += run_length) {
    numbers.resize(std::min(run_length, count - first));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::string_view word = file.word('<');
      const std::optional<double> number = parse_number(word);
      if (!number) {
        file.fail(fmt::format("{} should have {} numbers, but after {} comes {}", quote(array),
                              count, first + i,
                              word.empty() ? "the end of its data" : quote(word)));
      }
      numbers[i] = *number;
    }
    sink(first, numbers);
  }
}

}  // namespace clabi::detail
