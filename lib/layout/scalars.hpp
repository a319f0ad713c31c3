#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

std::string_view scalar_name(Scalar scalar);
std::size_t scalar_size(Scalar scalar);
bool is_floating(Scalar scalar);
bool is_signed_integer(Scalar scalar);
/// The unsigned integer type of the same width.
Scalar bits_type(Scalar scalar);
std::optional<Scalar> find_scalar(std::size_t size, bool floating, bool is_signed);

/// The number that `bits` encode, followed by the bits themselves.
std::string format_value(Scalar scalar, std::uint64_t bits);

}  // namespace clabi::detail
