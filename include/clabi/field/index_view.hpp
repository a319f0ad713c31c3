#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <type_traits>

namespace clabi {

/// Refers to contiguous integers or enumerators of any width, in your own memory.
class IndexView {
 public:
  /// An empty view.
  IndexView() = default;

  template <std::ranges::contiguous_range Range, class Number = std::ranges::range_value_t<Range>>
  requires std::ranges::borrowed_range<Range> &&
      (std::is_integral_v<Number> || std::is_enum_v<Number>)
      // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): an IndexView is not a range
      IndexView(Range&& numbers)
      : first_(std::ranges::data(numbers)),
        size_(std::ranges::size(numbers)),
        width_(sizeof(Number)),
        is_signed_(std::is_signed_v<Number>) {}

  std::size_t size() const { return size_; }

  std::int64_t operator[](std::size_t index) const {
    if (width_ == sizeof(std::int64_t)) return load<std::int64_t>(index);
    if (width_ == sizeof(std::int32_t)) return load<std::int32_t>(index);
    return width_ == sizeof(std::int16_t) ? load<std::int16_t>(index) : load<std::int8_t>(index);
  }

 private:
  template <class Signed>
  std::int64_t load(std::size_t index) const {
    Signed number = 0;
    std::memcpy(&number, static_cast<const char*>(first_) + index * sizeof number, sizeof number);
    if (is_signed_) return number;
    return static_cast<std::int64_t>(static_cast<std::make_unsigned_t<Signed>>(number));
  }

  const void* first_ = nullptr;
  std::size_t size_ = 0;
  std::size_t width_ = 0;
  bool is_signed_ = false;
};

}  // namespace clabi
