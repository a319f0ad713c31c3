#include "field/view_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "clabi/error.hpp"
#include "field/floats.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

std::ptrdiff_t with_sign(std::size_t count) { return static_cast<std::ptrdiff_t>(count); }

/// Returns the largest finite magnitude. The numbers need not be aligned.
template <class Number>
double convert_row(const char* from, std::ptrdiff_t stride, double unit, std::span<float> to,
                   std::size_t width) {
  const double scale = 1 / unit;
  Number largest = 0;
  for (std::size_t i = 0; i < to.size(); i += width, from += stride) {
    Number number{};
    std::memcpy(&number, from, sizeof number);
    const Number size = std::abs(number);
    if (size > largest && size <= std::numeric_limits<Number>::max()) largest = size;
    to[i] = static_cast<float>(number * scale);
  }
  return largest;
}

}  // namespace

ViewReader::ViewReader(std::span<const ArrayView> components,
                       const std::array<std::size_t, 3>& shape, std::shared_ptr<const void> owner)
    : components_(components.begin(), components.end()), shape_(shape), owner_(std::move(owner)) {
  static constexpr float zero = 0;
  for (ArrayView& view : components_) {
    if (view.number_size_ == 0) view = {&zero, 0};
    if (view.first_ == nullptr)
      throw InputError(
          failure("null_array",
                  "an ArrayView was made from a null pointer; ArrayView{{}} stands for zeros"));
    for (std::size_t axis = 1; axis < 3 && view.is_one_run_; ++axis)
      view.strides_[axis] = view.strides_[axis - 1] * with_sign(shape[axis - 1]);
  }
}

double ViewReader::read(const Region& region, double unit, std::span<float> out) const {
  const std::size_t width = components_.size();
  const std::size_t row_size = width * region.count[0];
  const std::span<const float> packed = unit == 1 ? in_place() : std::span<const float>();
  double largest = 0;
  for (std::size_t row = 0; row < region.count[1] * region.count[2]; ++row) {
    const std::size_t i = region.first[0];
    const std::size_t j = region.first[1] + row % region.count[1];
    const std::size_t k = region.first[2] + row / region.count[1];
    const std::span<float> to = out.subspan(row * row_size, row_size);
    if (!packed.empty()) {
      std::copy_n(&packed[width * (i + shape_[0] * (j + shape_[1] * k))], row_size, to.begin());
      continue;
    }
    for (std::size_t c = 0; c < width; ++c) {
      const ArrayView& view = components_[c];
      const auto [x, y, z] = view.strides_;
      const char* from = static_cast<const char*>(view.first_) +
                         (with_sign(i) * x + with_sign(j) * y + with_sign(k) * z);
      const auto convert =
          view.number_size_ == sizeof(float) ? convert_row<float> : convert_row<double>;
      largest = std::max(largest, convert(from, x, unit, to.subspan(c), width));
    }
  }
  return packed.empty() ? largest : survey_floats(out).largest;
}

double ViewReader::number(std::size_t component, const std::array<std::size_t, 3>& index) const {
  const ArrayView& view = components_[component];
  const char* from = static_cast<const char*>(view.first_);
  for (std::size_t axis = 0; axis < 3; ++axis) from += with_sign(index[axis]) * view.strides_[axis];
  const auto load = [&](auto number) -> double {
    std::memcpy(&number, from, sizeof number);
    return number;
  };
  return view.number_size_ == sizeof(float) ? load(0.0F) : load(0.0);
}

std::span<const float> ViewReader::in_place() const {
  const auto* first = static_cast<const float*>(components_[0].first_);
  if (reinterpret_cast<std::uintptr_t>(first) % alignof(float) != 0) return {};
  std::size_t count = components_.size();
  for (std::size_t axis = 0; axis < 3; count *= shape_[axis++]) {
    for (std::size_t c = 0; c < components_.size(); ++c) {
      const ArrayView& view = components_[c];
      if (view.number_size_ != sizeof(float) || view.first_ != first + c ||
          (shape_[axis] > 1 && view.strides_[axis] != with_sign(count * sizeof(float)))) {
        return {};
      }
    }
  }
  return {first, count};
}

}  // namespace clabi::detail
