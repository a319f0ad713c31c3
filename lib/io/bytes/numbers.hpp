#pragma once

// Arrays of numbers, as bytes and as text.

#include <bit>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "field/field_source.hpp"
#include "io/bytes/input_file.hpp"

namespace clabi::detail {

struct NumberType {
  enum class Sort { signed_integer, unsigned_integer, floating };
  Sort sort = Sort::floating;
  std::size_t size = 4;

  bool operator==(const NumberType&) const = default;
};

inline constexpr std::size_t most_arrays = 100000;
inline constexpr std::size_t most_components = 4096;

/// Fills its argument with the next bytes, or throws.
using ByteReader = std::function<void(std::span<std::byte>)>;

void decode_numbers(std::span<const std::byte> bytes, NumberType type, std::endian order,
                    std::span<double> numbers);
void read_binary_numbers(const ByteReader& bytes, NumberType type, std::endian order,
                         std::size_t count, const NumberSink& sink);

/// Grows `numbers` to take each run.
NumberSink copy_into(std::vector<double>& numbers);

/// Parses numbers that a program may have printed with its locale's decimal comma.
class DecimalMarks {
 public:
  std::optional<double> parse(std::string_view word);
  /// A number so far whose comma may be something else.
  std::optional<std::string> doubt() const;

 private:
  std::string first_with_comma_;
  bool has_point_ = false;
  /// Some comma cannot be marking thousands.
  bool is_certain_ = false;
};

/// Reads numbers between white space. They may end at a '<'. `array` names them in errors.
void read_text_numbers(InputFile& file, std::size_t count, std::string_view array,
                       const NumberSink& sink);

}  // namespace clabi::detail
