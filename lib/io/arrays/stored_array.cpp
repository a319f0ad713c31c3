#include "io/arrays/stored_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "support/arithmetic.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::optional<StoredType> stored_type(std::string_view name) {
  using Sort = NumberType::Sort;
  StoredType type;
  if (name.starts_with('>')) type.order = std::endian::big;
  if (name.find_first_of("<>=|") == 0) name.remove_prefix(1);
  std::string text = lower_case(name);
  for (const auto& [word, code] : {std::pair{"half", "f2"},
                                   {"single", "f4"},
                                   {"float", "f4"},
                                   {"double", "f8"},
                                   {"bool", "u1"}}) {
    if (text == word) text = code;
  }
  if (name == "b1") text = "u1";
  // In upper case, U is text.
  if (name.starts_with('U') && !text.starts_with("uint")) return std::nullopt;
  const std::size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  const std::string sort = text.substr(0, digits);
  const std::size_t count = parse_integer<std::size_t>(text.substr(digits)).value_or(0);
  const std::size_t size = sort.size() == 1 ? count : count % 8 == 0 ? count / 8 : 0;
  if (!std::has_single_bit(size)) return std::nullopt;
  if ((sort == "f" || sort == "float") && size >= 2 && size <= sizeof(long double)) {
    type.number = {Sort::floating, size};
  } else if ((sort == "i" || sort == "int") && size <= 8) {
    type.number = {Sort::signed_integer, size};
  } else if ((sort == "u" || sort == "uint") && size <= 8) {
    type.number = {Sort::unsigned_integer, size};
  } else {
    return std::nullopt;
  }
  return type;
}

std::size_t StoredArray::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

StoredArray StoredArray::slice(std::size_t dimension, std::size_t index) const {
  StoredArray part = *this;
  part.offset += index * strides[dimension];
  part.shape.erase(part.shape.begin() + static_cast<std::ptrdiff_t>(dimension));
  part.strides.erase(part.strides.begin() + static_cast<std::ptrdiff_t>(dimension));
  return part;
}

std::uint64_t StoredArray::pack(std::uint64_t item_size, bool first_runs_fastest) {
  strides.resize(rank());
  std::uint64_t bytes = item_size;
  for (std::size_t i = 0; i < rank(); ++i) {
    const std::size_t dimension = first_runs_fastest ? i : rank() - 1 - i;
    strides[dimension] = bytes;
    bytes = saturating_product(bytes, shape[dimension]);
  }
  return bytes;
}

void StoredArray::lie_in(const std::filesystem::path& file, std::uint64_t start) {
  offset = start;
  plain_file = file;
  open = [file] { return plain_bytes(binary_file_at(file, 0)); };
}

std::vector<std::size_t> StoredArray::by_speed() const {
  std::vector<std::size_t> dimensions(rank());
  std::iota(dimensions.begin(), dimensions.end(), std::size_t{0});
  std::ranges::sort(dimensions, {}, [&](std::size_t i) { return std::pair(strides[i], shape[i]); });
  return dimensions;
}

std::string described(const StoredArray& array) {
  return fmt::format("{} of shape ({})", quote(array.name), fmt::join(array.shape, ", "));
}

NumberCursor::NumberCursor(const StoredArray& array)
    : stream_(array.open()),
      type_(array.type),
      run_size_(array.type.number.size),
      run_start_(array.offset) {
  for (const std::size_t i : array.by_speed()) {
    if (loops_.empty() && array.strides[i] == run_size_) {
      run_size_ *= array.shape[i];
    } else if (array.shape[i] > 1) {
      loops_.push_back({array.shape[i], array.strides[i]});
    }
  }
}

void NumberCursor::next_run() {
  taken_ = 0;
  for (Loop& loop : loops_) {
    run_start_ += loop.stride;
    if (++loop.index < loop.size) return;
    run_start_ -= loop.size * loop.stride;
    loop.index = 0;
  }
}

void NumberCursor::gather(std::span<std::byte> to) {
  while (!to.empty()) {
    if (taken_ == run_size_) next_run();
    if (taken_ == 0) stream_->skip(run_start_ - position_);
    const std::size_t count = std::min<std::uint64_t>(to.size(), run_size_ - taken_);
    stream_->read(to.first(count));
    to = to.subspan(count);
    taken_ += count;
    position_ = run_start_ + taken_;
  }
}

void NumberCursor::read(std::span<double> numbers) {
  read_binary_numbers([&](std::span<std::byte> to) { gather(to); }, type_.number, type_.order,
                      numbers.size(),
                      [&](std::size_t first, std::span<const double> run) {
                        std::ranges::copy(run, numbers.subspan(first).begin());
                      });
}

std::vector<double> numbers_of(const StoredArray& array) {
  std::vector<double> numbers(array.size());
  NumberCursor cursor(array);
  cursor.read(numbers);
  cursor.finish();
  return numbers;
}

}  // namespace clabi::detail
