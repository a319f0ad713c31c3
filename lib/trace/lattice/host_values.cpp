#include "trace/lattice/host_values.hpp"

#include <algorithm>
#include <vector>

#include "support/arithmetic.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {

void HostValues::copy(const Region& region, float* to, const Shape& room) const {
  const auto [columns, rows, layers] = region.count;
  const bool is_as_stored = stored_width == components && scale == 1;
  const float* from = nullptr;
  Shape source = region.count;
  if (!in_place.empty()) {
    const auto [i, j, k] = region.first;
    from = &in_place[components * (i + shape[0] * (j + shape[1] * k))];
    source = shape;
  } else if (is_as_stored && columns == room[0] && (rows == room[1] || layers == 1)) {
    return read(region, {to, components * region.size()});
  } else {
    const std::span<float> scratch = scratch_floats(components * region.size());
    read(region, scratch);
    from = scratch.data();
  }
  const float factor = scale;
  for (std::size_t k = 0; k < layers; ++k) {
    for (std::size_t j = 0; j < rows; ++j) {
      const float* in = from + components * source[0] * (j + source[1] * k);
      float* out = to + stored_width * room[0] * (j + room[1] * k);
      if (is_as_stored) {
        std::copy_n(in, components * columns, out);
        continue;
      }
      // Only vectors change their form.
      for (std::size_t i = 0; i < columns; ++i, in += 3, out += 4) {
        const std::array<float, 4> padded{in[0] * factor, in[1] * factor, in[2] * factor, 0};
        std::ranges::copy(padded, out);
      }
    }
  }
}

Pieces::Pieces(const Region& whole, std::size_t values) : whole_(whole) {
  const auto [columns, rows, layers] = whole.count;
  const std::size_t all_rows = std::max<std::size_t>(values / columns, 1);
  rows_ = std::clamp<std::size_t>(all_rows / std::min<std::size_t>(layers, 16), 1, rows);
  layers_ = std::min(all_rows / rows_, layers);
}

std::size_t Pieces::size() const {
  return divide_up(whole_.count[1], rows_) * divide_up(whole_.count[2], layers_);
}

Region Pieces::operator[](std::size_t index) const {
  const auto [columns, rows, layers] = whole_.count;
  const std::size_t across = divide_up(rows, rows_);
  const std::size_t j = index % across * rows_;
  const std::size_t k = index / across * layers_;
  return {{whole_.first[0], whole_.first[1] + j, whole_.first[2] + k},
          {columns, std::min(rows_, rows - j), std::min(layers_, layers - k)}};
}

void for_each_piece(const Region& whole, const std::function<void(const Region&)>& work) {
  const Pieces pieces(whole, cached_values);
  parallel_for(pieces.size(), 2, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(pieces[i]);
  });
}

std::span<float> scratch_floats(std::size_t count) {
  thread_local std::vector<float> scratch;
  if (scratch.size() < count) scratch.resize(count);
  return std::span(scratch).first(count);
}

}  // namespace clabi::detail
