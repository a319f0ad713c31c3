#include "io/bytes/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/half.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t run_length = 3 * 2048;

struct HalfBits {
  std::uint16_t bits;

  explicit operator double() const { return half_to_float(bits); }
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

void decode_numbers(std::span<const std::byte> bytes, NumberType type, std::endian order,
                    std::span<double> numbers) {
  decoder(type)(bytes, order != std::endian::native, numbers);
}

void read_binary_numbers(const ByteReader& bytes, NumberType type, std::endian order,
                         std::size_t count, const NumberSink& sink) {
  std::vector<std::byte> raw(std::min(run_length, count) * type.size);
  std::vector<double> numbers;
  for (std::size_t first = 0; first < count; first += run_length) {
    numbers.resize(std::min(run_length, count - first));
    bytes(std::span(raw).first(numbers.size() * type.size));
    decode_numbers(raw, type, order, numbers);
    sink(first, numbers);
  }
}

NumberSink copy_into(std::vector<double>& numbers) {
  return [&numbers](std::size_t first, std::span<const double> run) {
    numbers.resize(std::max(numbers.size(), first + run.size()));
    std::ranges::copy(run, std::span(numbers).subspan(first).begin());
  };
}

std::optional<double> DecimalMarks::parse(std::string_view word) {
  if (const std::optional<double> number = parse_number(word)) {
    has_point_ = has_point_ || contains(word, ".");
    return number;
  }
  const std::size_t comma = word.find(',');
  if (comma == std::string_view::npos || comma == 0 || comma + 1 == word.size())
    return std::nullopt;
  if (first_with_comma_.empty()) first_with_comma_ = word;
  const std::size_t lead = word.find_first_not_of("+-");
  is_certain_ = is_certain_ || word.size() - comma != 4 || word[lead] == '0' || comma - lead > 3;
  return parse_number(std::string(word).replace(comma, 1, "."));
}

std::optional<std::string> DecimalMarks::doubt() const {
  if (first_with_comma_.empty() || (is_certain_ && !has_point_)) return std::nullopt;
  return fmt::format("the comma in {} {}; write numbers with a decimal point and no commas",
                     quote(first_with_comma_),
                     has_point_ ? "is among decimal points" : "may mark decimals or thousands");
}

void read_text_numbers(InputFile& file, std::size_t count, std::string_view array,
                       const NumberSink& sink) {
  DecimalMarks marks;
  file.require(count, 1, "numbers of " + quote(array));
  std::vector<double> numbers;
  for (std::size_t first = 0; first < count; first += run_length) {
    numbers.resize(std::min(run_length, count - first));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::string_view word = file.word('<');
      const std::optional<double> number = marks.parse(word);
      if (!number) {
        file.fail(fmt::format("{} should have {} numbers, but after {} comes {}", quote(array),
                              count, first + i,
                              word.empty() ? "the end of its data" : quote(word)));
      }
      numbers[i] = *number;
    }
    sink(first, numbers);
  }
  if (const auto doubt = marks.doubt()) file.fail(fmt::format("in {}, {}", quote(array), *doubt));
}

}  // namespace clabi::detail
