#include "io/variables/packing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/host_array.hpp"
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

/// Rounds an attribute to the variable's type, since 1e20 as a double is not 1e20 as a float.
double as_stored(const Variable& variable, double number) {
  const bool fits = std::abs(number) <= std::numeric_limits<float>::max();
  return variable.type == NumberType{} && fits ? static_cast<float>(number) : number;
}

double factor(const Variable& variable, const char* key, double usual) {
  if (!variable.attributes.contains(key)) return usual;
  const std::vector<double> numbers = numbers_in(variable, key);
  if (numbers.size() == 1 && std::isfinite(numbers.front())) return numbers.front();
  throw InputError(failure("invalid_attribute", "the {} of {} must be one finite number", key,
                           quote(variable.name)));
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
    : name_(quote(variable.name)),
      scale_(factor(variable, "scale_factor", 1)),
      offset_(factor(variable, "add_offset", 0)) {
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
  // NetCDF 4 repeats its own fill value there, and a 0 cannot be told from still flow.
  if (const double hdf5_fill = variable.fill.value_or(0);
      hdf5_fill != 0 && !file.is_netcdf && range != Range::ignored) {
    fills_.push_back(with_sign(hdf5_fill));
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

bool Unpacker::has_range() const {
  return std::isfinite(least_) || std::isfinite(greatest_) || spares_negative_;
}

bool Unpacker::changes_nothing() const {
  return fills_.empty() && wrap_ == 0 && scale_ == 1 && offset_ == 0 && !has_range();
}

template <class Number>
Unpacker::Tally Unpacker::unpack(std::span<const Number> stored, std::span<double> values) const {
  Tally tally;
  // Few numbers come near a fill value, so few need the search.
  const double least_fill = fills_.empty() ? HUGE_VAL : fills_.front();
  const double greatest_fill = fills_.empty() ? -HUGE_VAL : fills_.back();
  std::ranges::transform(stored, values.begin(), [&](double number) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    if (wrap_ != 0) number = with_sign(number);
    if (number >= least_fill && number <= greatest_fill &&
        std::ranges::binary_search(fills_, number)) {
      return missing;
    }
    const double value = number * scale_ + offset_;
    if (value < least_ || value > greatest_) {
      ++tally.outside;
      return missing;
    }
    if (spares_negative_ && value < 0) ++tally.spared;
    return value;
  });
  return tally;
}

NumberSink Unpacker::before(const NumberSink& sink) {
  if (changes_nothing()) return sink;
  return [this, &sink](std::size_t first, std::span<const double> numbers) {
    values_.resize(numbers.size());
    const Tally tally = unpack(numbers, values_);
    tally_ = {tally_.outside + tally.outside, tally_.spared + tally.spared};
    sink(first, values_);
  };
}

std::vector<Message> Unpacker::counted_messages() const {
  std::vector<Message> found;
  if (tally_.spared > 0) found.push_back(sign_warning(fmt::format("its {}", tally_.spared)));
  if (tally_.outside > 0) {
    found.push_back(warning(
        "masked", "{} values of {} are outside its valid range, and so are masked; {} keeps them",
        tally_.outside, name_, Option{"mask", "none"}));
  }
  return found;
}

std::vector<Message> Unpacker::uncounted_messages() const {
  std::vector<Message> found;
  if (spares_negative_) found.push_back(sign_warning("any"));
  if (std::isfinite(least_) || std::isfinite(greatest_)) {
    found.push_back(note("masked", "any values of {} outside {} to {} are masked; {} keeps them",
                         name_, least_, greatest_, Option{"mask", "none"}));
  }
  return found;
}

Message Unpacker::sign_warning(std::string_view how_many) const {
  return warning(
      "range_ignored",
      "{} declares that its valid values begin at 0, which cannot be meant of a component; {} "
      "negative values are kept",
      name_, how_many);
}

class Unpacker::Tiles : public TileReader {
 public:
  Tiles(Unpacker unpacker, std::unique_ptr<TileReader> stored)
      : unpacker_(std::move(unpacker)), stored_(std::move(stored)) {}

  void read(const Region& region, const TileSink& sink) const override {
    HostArray<double> values;
    stored_->read(region, [&](Tile tile) {
      values.resize(tile.box.size() * tile.components);
      std::visit([&](auto numbers) { unpacker_.unpack(numbers, values.span()); }, tile.numbers);
      tile.numbers = values.span();
      sink(tile);
    });
  }

 private:
  Unpacker unpacker_;
  std::unique_ptr<TileReader> stored_;
};

std::unique_ptr<TileReader> Unpacker::after(std::unique_ptr<TileReader> stored) const {
  if (changes_nothing()) return stored;
  return std::make_unique<Tiles>(*this, std::move(stored));
}

}  // namespace clabi::detail
