#include "io/variables/packing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Some writers give a number as text.
std::vector<double> numbers_in(const Variable& variable, const char* key) {
  const std::string text = variable.attributes.text(key);
  if (const std::optional<double> number = parse_number(text)) return {*number};
  return variable.attributes.numbers(key);
}

/// An attribute's 1e20 is not a float's.
double as_stored(const Variable& variable, double number) {
  const bool fits = std::abs(number) <= std::numeric_limits<float>::max();
  return variable.type == NumberType{} && fits ? static_cast<float>(number) : number;
}

double factor(const Variable& variable, const char* key, double usual) {
  if (!variable.attributes.contains(key)) return usual;
  const std::vector<double> numbers = numbers_in(variable, key);
  if (numbers.size() == 1 && std::isfinite(numbers.front())) return numbers.front();
  throw InputError(
      fmt::format("the {} of {} must be one finite number", key, quote(variable.name)));
}

/// What NetCDF leaves where nothing was written. Bytes have too few values to give one up.
std::optional<double> default_fill(NumberType type) {
  if (type.sort == NumberType::Sort::floating) return 0x1.ep122;
  if (type.size == 1) return std::nullopt;
  const double count = std::ldexp(1, static_cast<int>(8 * type.size));
  return type.sort == NumberType::Sort::signed_integer ? 1 - count / 2 : count - 1;
}

}  // namespace

Unpacker::Unpacker(const VariableFile& file, const Variable& variable, Range range)
    : scale_(factor(variable, "scale_factor", 1)), offset_(factor(variable, "add_offset", 0)) {
  if (variable.type.sort == NumberType::Sort::signed_integer &&
      lower_case(variable.attributes.text("_Unsigned")) == "true") {
    wrap_ = std::ldexp(1, static_cast<int>(8 * variable.type.size));
  }
  for (const char* key : {"_FillValue", "missing_value", "FillValue", "fill_value"}) {
    for (const double fill : numbers_in(variable, key)) {
      fills_.push_back(with_sign(as_stored(variable, fill)));
    }
  }
  const std::optional<double> fill = default_fill(variable.type);
  if (fill && file.is_netcdf && wrap_ == 0 && !variable.attributes.contains("_FillValue")) {
    fills_.push_back(*fill);
  }
  std::erase_if(fills_, [](double number) { return std::isnan(number); });
  std::ranges::sort(fills_);
  if (range != Range::ignored) read_range(variable);
  if (range == Range::heeded_with_either_sign && least_ == 0) {
    least_ = -greatest_;
    spares_negative_ = true;
  }
}

void Unpacker::read_range(const Variable& variable) {
  const bool has_pair = numbers_in(variable, "valid_range").size() == 2;
  for (const bool is_least : {true, false}) {
    const char* key = has_pair ? "valid_range" : is_least ? "valid_min" : "valid_max";
    const std::vector<double> numbers = numbers_in(variable, key);
    if (numbers.empty()) continue;
    const double limit = is_least ? numbers.front() : numbers.back();
    // Floats beside packed integers are meant for the unpacked values.
    if (variable.type.sort != NumberType::Sort::floating &&
        variable.attributes.at(key).is_floating) {
      const double rounding = limit == 0 ? 0 : std::abs(scale_) / 2;
      (is_least ? least_ : greatest_) = is_least ? limit - rounding : limit + rounding;
    } else {
      (is_least == (scale_ >= 0) ? least_ : greatest_) =
          with_sign(as_stored(variable, limit)) * scale_ + offset_;
    }
  }
}

NumberSink Unpacker::before(const NumberSink& sink) {
  const bool has_range = std::isfinite(least_) || std::isfinite(greatest_) || spares_negative_;
  if (fills_.empty() && wrap_ == 0 && scale_ == 1 && offset_ == 0 && !has_range) return sink;
  return [this, &sink](std::size_t first, std::span<const double> numbers) {
    values_.resize(numbers.size());
    std::ranges::transform(numbers, values_.begin(), [&](double stored) {
      constexpr double missing = std::numeric_limits<double>::quiet_NaN();
      stored = with_sign(stored);
      if (std::ranges::binary_search(fills_, stored)) return missing;
      const double value = stored * scale_ + offset_;
      if (value < least_ || value > greatest_) {
        ++outside;
        return missing;
      }
      if (spares_negative_ && value < 0) ++spared;
      return value;
    });
    sink(first, values_);
  };
}

}  // namespace clabi::detail
