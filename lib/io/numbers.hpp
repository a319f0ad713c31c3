#pragma once

// Arrays of numbers, as bytes and as text.

#include <bit>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "field/field_source.hpp"
#include "io/input_file.hpp"

namespace clabi::detail {

struct NumberType {
  enum class Sort { signed_integer, unsigned_integer, floating };
  Sort sort = Sort::floating;
  std::size_t size = 4;

  bool operator==(const NumberType&) const = default;
};

/// Fills its argument with the next bytes, or throws.
using ByteReader = std::function<void(std::span<std::byte>)>;

void read_binary_numbers(const ByteReader& bytes, NumberType type, std::endian order,
                         std::size_t count, const NumberSink& sink);

/// Reads numbers between white space. They may end at a '<'. `array` names them in errors.
void read_text_numbers(InputFile& file, std::size_t count, std::string_view array,
                       const NumberSink& sink);

}  // namespace clabi::detail
