#include "io/regions/stored_tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "io/bytes/base64.hpp"
#include "io/regions/tiling.hpp"
#include "support/arithmetic.hpp"
#include "support/host_array.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// Small enough to be still in the cache when it is converted.
constexpr std::size_t numbers_a_tile = std::size_t{1} << 16U;

void swap_bytes(std::span<float> values) {
  for (float& value : values) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits = byte_swapped(bits);
    std::memcpy(&value, &bits, sizeof bits);
  }
}

/// Reads runs of one length to consecutive places. Runs that lie close together take one call.
class RunReader {
 public:
  RunReader(const WatchedFile& file, std::optional<std::uint64_t> base64_start)
      : file_(file.opened()), base64_start_(base64_start) {}

  void begin(std::size_t length, std::span<std::byte> to) {
    length_ = length;
    to_ = to;
  }

  void add(std::uint64_t start) {
    // A call takes about as long as copying this much.
    constexpr std::uint64_t widest_gap = 2048;
    constexpr std::uint64_t longest_call = std::uint64_t{1} << 17U;
    if (!starts_.empty() && (start - starts_.back() - length_ > widest_gap ||
                             start + length_ - starts_.front() > longest_call)) {
      flush();
    }
    starts_.push_back(start);
  }

  void flush() {
    if (starts_.size() == 1) {
      fetch(starts_.front(), to_.first(length_));
    } else {
      with_gaps_.resize(starts_.back() + length_ - starts_.front());
      fetch(starts_.front(), with_gaps_.span());
      for (std::size_t i = 0; i < starts_.size(); ++i)
        std::memcpy(&to_[i * length_], &with_gaps_.span()[starts_[i] - starts_.front()], length_);
    }
    to_ = to_.subspan(starts_.size() * length_);
    starts_.clear();
  }

  const WatchedFile& file() const { return file_; }

 private:
  void fetch(std::uint64_t start, std::span<std::byte> to) {
    if (!base64_start_) return file_.read(start, to);
    const std::uint64_t text_start = *base64_start_ + start / 3 * 4;
    const std::size_t size = start % 3 + to.size();
    const std::size_t groups = divide_up(size, 3);
    // The last group may end in padding, which is left unread.
    text_.assign(4 * groups, 'A');
    file_.read(text_start, std::as_writable_bytes(std::span(text_)).first(divide_up(4 * size, 3)));
    decoded_.resize(3 * groups);
    if (const std::size_t good = decode_base64_groups(text_, decoded_.span()); good < groups) {
      file_.require_unchanged();
      throw InputError(failure("malformed_file", "{}, byte {}: the base64 data is damaged",
                               file_.name(), text_start + 4 * good));
    }
    std::memcpy(to.data(), &decoded_.span()[start % 3], to.size());
  }

  WatchedFile file_;
  std::optional<std::uint64_t> base64_start_;
  std::size_t length_ = 0;
  std::span<std::byte> to_;
  std::vector<std::uint64_t> starts_;
  HostArray<std::byte> with_gaps_;
  std::string text_;
  HostArray<std::byte> decoded_;
};

class StoredTiles : public TileReader {
 public:
  StoredTiles(StoredLayout layout, WatchedFile file)
      : layout_(std::move(layout)),
        stored_(layout_.numbers),
        sequence_(by_stride(layout_.strides)),
        file_(std::move(file)) {
    const Strides sizes = sizes_of({layout_.held, layout_.components});
    std::uint64_t end = stored_.start + stored_.type.size;
    for (std::size_t i = 0; i < sizes.size(); ++i) end += (sizes[i] - 1) * layout_.strides[i];
    if (stored_.base64_start) end = *stored_.base64_start + divide_up(4 * end, 3);
    if (end > file_.size() || stored_.start > file_.size()) {
      throw InputError(
          failure("malformed_file",
                  "{}: data should reach to byte {}, but the file has only {}; it is cut short",
                  stored_.file.string(), end, file_.size()));
    }
    std::size_t stride = 0;
    for (const std::size_t i : IndexSequence{component_index, 0, 1, 2}) {
      if (sizes[i] == 1) continue;
      is_in_order_ = is_in_order_ && layout_.strides[i] > stride;
      stride = layout_.strides[i];
    }
  }

  bool holds_floats() const override { return stored_.type == NumberType{}; }

  void read(const Region& region, const TileSink& sink) const override {
    RunReader runs(file_, stored_.base64_start);
    HostArray<float> floats;
    HostArray<double> doubles;
    HostArray<std::byte> bytes;
    const bool holds_doubles =
        stored_.type == NumberType{.size = sizeof(double)} && stored_.order == std::endian::native;
    for_each_tile(region, layout_.components, sequence_, numbers_a_tile, [&](Tile tile) {
      const std::size_t count = tile.box.size() * tile.components;
      if (holds_floats()) {
        floats.resize(count);
        fetch_floats(tile, runs, floats.span());
        tile.numbers = floats.span();
        return sink(tile);
      }
      doubles.resize(count);
      if (holds_doubles) {
        fetch(tile, runs, std::as_writable_bytes(doubles.span()));
      } else {
        bytes.resize(count * stored_.type.size);
        fetch(tile, runs, bytes.span());
        decode_numbers(bytes.span(), stored_.type, stored_.order, doubles.span());
      }
      tile.numbers = doubles.span();
      sink(tile);
    });
    runs.file().require_unchanged();
  }

  bool copy_floats(const Region& region, std::span<float> out) const override {
    if (!holds_floats() || !is_in_order_) return false;
    RunReader runs(file_, stored_.base64_start);
    const IndexSequence sequence{component_index, 0, 1, 2};
    for_each_tile(region, layout_.components, sequence, numbers_a_tile, [&](const Tile& tile) {
      fetch_floats(tile, runs,
                   out.subspan(tile.components * place_in(region, tile.box.first),
                               tile.components * tile.box.size()));
    });
    runs.file().require_unchanged();
    return true;
  }

 private:
  void fetch_floats(const Tile& tile, RunReader& runs, std::span<float> to) const {
    fetch(tile, runs, std::as_writable_bytes(to));
    if (stored_.order != std::endian::native) swap_bytes(to);
  }

  /// The tile's bytes in the file's order, without those between them.
  void fetch(const Tile& tile, RunReader& runs, std::span<std::byte> to) const {
    std::uint64_t start = stored_.start;
    for (std::size_t axis = 0; axis < 3; ++axis)
      start += (tile.box.first[axis] - layout_.held.first[axis]) * layout_.strides[axis];
    // The loops over runs, innermost first.
    Strides counts{1, 1, 1, 1};
    Strides steps{};
    std::size_t loops = 0;
    std::size_t length = stored_.type.size;
    for (const std::size_t i : sequence_) {
      const std::size_t size = sizes_of(tile)[i];
      if (loops == 0 && layout_.strides[i] == length) {
        length *= size;
      } else if (size > 1) {
        counts[loops] = size;
        steps[loops++] = layout_.strides[i];
      }
    }
    runs.begin(length, to);
    for (std::size_t outer = 0; outer < counts[2] * counts[3]; ++outer) {
      const std::uint64_t base =
          start + outer % counts[2] * steps[2] + outer / counts[2] * steps[3];
      for (std::size_t j = 0; j < counts[1]; ++j) {
        for (std::size_t i = 0; i < counts[0]; ++i) runs.add(base + i * steps[0] + j * steps[1]);
      }
    }
    runs.flush();
  }

  StoredLayout layout_;
  const StoredNumbers& stored_;
  IndexSequence sequence_;
  WatchedFile file_;
  bool is_in_order_ = true;
};

}  // namespace

StoredLayout packed_layout(StoredNumbers numbers, const Region& held, std::size_t components,
                           const AxisSequence& axes) {
  StoredLayout layout{std::move(numbers), held, components};
  layout.strides[component_index] = layout.numbers.type.size;
  std::size_t stride = components * layout.numbers.type.size;
  for (const std::size_t axis : axes)
    layout.strides[axis] = std::exchange(stride, stride * held.count[axis]);
  return layout;
}

std::unique_ptr<TileReader> stored_tiles(StoredLayout layout, KeptOpen kept) {
  WatchedFile file(layout.numbers.file);
  if (kept == KeptOpen::no) file.close();
  return stored_tiles(std::move(layout), std::move(file));
}

std::unique_ptr<TileReader> stored_tiles(StoredLayout layout, WatchedFile file) {
  return std::make_unique<StoredTiles>(std::move(layout), std::move(file));
}

}  // namespace clabi::detail
