#include "io/regions/spilled_tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <vector>

#include "io/regions/stored_tiles.hpp"
#include "io/regions/tiling.hpp"
#include "support/arithmetic.hpp"
#include "support/host_array.hpp"
#include "support/platform/process.hpp"

namespace clabi::detail {
namespace {

using Counts = std::array<std::size_t, 3>;

/// A temporary file that only saves time, so a failure to write it is no error.
class SpillFile {
 public:
  SpillFile() {
    namespace fs = std::filesystem;
    std::error_code error;
    // /tmp is often in memory, and /var/tmp seldom.
    folder_ = path_in_variable("TMPDIR").value_or(
        fs::is_directory("/var/tmp", error) ? "/var/tmp" : fs::temp_directory_path(error));
    reserve_ = free_space() / 2;
    if (!file_->create_unnamed(folder_)) return;
    const fs::path name = folder_ / fmt::format(".clabi-{:08x}.chunks", std::random_device{}());
    if (file_->create(name)) {
      is_usable_ = false;
      return;
    }
    file_->set_permissions(fs::perms::owner_read | fs::perms::owner_write);
    // Windows cannot remove a file that is open.
    if (!fs::remove(name, error)) name_ = name;
  }
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile() {
    file_ = nullptr;
    std::error_code ignored;
    if (!name_.empty()) std::filesystem::remove(name_, ignored);
  }

  bool has_room(std::uint64_t start, std::uint64_t bytes) const {
    return is_usable_ && start + bytes <= file_size_limit() && free_space() >= reserve_ + bytes;
  }

  /// Says whether this and all earlier writes succeeded.
  bool write(std::uint64_t start, std::span<const std::byte> bytes) {
    is_usable_ = is_usable_ && !file_->write_at(start, bytes);
    return is_usable_;
  }

  WatchedFile to_read() const { return {"a temporary file in " + folder_.string(), file_}; }

 private:
  std::uint64_t free_space() const {
    std::error_code error;
    const std::uint64_t space = std::filesystem::space(folder_, error).available;
    return error ? 0 : space;
  }

  std::filesystem::path folder_;
  /// Empty unless the file has a name.
  std::filesystem::path name_;
  std::shared_ptr<SystemFile> file_ = std::make_shared<SystemFile>();
  std::uint64_t reserve_ = 0;
  bool is_usable_ = true;
};

/// A box of whole chunks that is large enough to be worth a read of its own.
Counts brick_for(const ChunkedArray& array) {
  constexpr std::size_t fewest_values = std::size_t{1} << 14U;
  Region brick;
  for (std::size_t axis = 0; axis < 3; ++axis)
    brick.count[axis] = std::min(array.chunk[axis], array.shape[axis]);
  const auto width_unless_whole = [&](std::size_t axis) {
    return brick.count[axis] < array.shape[axis] ? brick.count[axis] : SIZE_MAX;
  };
  while (brick.size() < fewest_values && brick.count != array.shape) {
    const std::size_t axis = std::ranges::min(AxisSequence{0, 1, 2}, {}, width_unless_whole);
    brick.count[axis] = std::min(2 * brick.count[axis], array.shape[axis]);
  }
  return brick.count;
}

class SpilledTiles : public TileReader {
 public:
  explicit SpilledTiles(ChunkedArray array)
      : array_(std::move(array)),
        type_{.size = array_.fits_floats ? sizeof(float) : sizeof(double)},
        brick_(brick_for(array_)),
        bricks_{{},
                {divide_up(array_.shape[0], brick_[0]), divide_up(array_.shape[1], brick_[1]),
                 divide_up(array_.shape[2], brick_[2])}},
        is_spilled_(bricks_.size()) {}

  void read(const Region& region, const TileSink& sink) const override {
    if (region.size() == 0) return;
    const auto first = [&](std::size_t axis) { return region.first[axis] / brick_[axis]; };
    const auto end = [&](std::size_t axis) {
      return divide_up(region.first[axis] + region.count[axis], brick_[axis]);
    };
    for (std::size_t k = first(2); k < end(2); ++k) {
      for (std::size_t j = first(1); j < end(1); ++j) {
        for (std::size_t i = first(0); i < end(0); ++i) read_brick({i, j, k}, region, sink);
      }
    }
    // This reads nothing, but fails if the array's own file has changed.
    array_.tiles->read({}, sink);
  }

 private:
  std::size_t bytes_of(const Region& box) const {
    return box.size() * array_.components * type_.size;
  }

  void read_brick(const Counts& index, const Region& region, const TileSink& sink) const {
    Region box;
    Region part;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.first[axis] = index[axis] * brick_[axis];
      box.count[axis] = std::min(brick_[axis], array_.shape[axis] - box.first[axis]);
      part.first[axis] = std::max(box.first[axis], region.first[axis]);
      part.count[axis] =
          std::min(box.first[axis] + box.count[axis], region.first[axis] + region.count[axis]) -
          part.first[axis];
    }
    // Each brick has a fixed place, so processes that share the file after a fork agree on it.
    const std::size_t number = place_in(bricks_, index);
    const StoredNumbers numbers{{}, number * bytes_of({{}, brick_}), type_, std::endian::native};
    if (!is_spilled_[number]) {
      const std::lock_guard lock(mutex_);
      if (!is_spilled_[number]) {
        is_spilled_[number] = array_.fits_floats ? spill<float>(box, numbers.start)
                                                 : spill<double>(box, numbers.start);
      }
    }
    if (!is_spilled_[number]) return array_.tiles->read(part, sink);
    stored_tiles(packed_layout(numbers, box, array_.components, {0, 1, 2}), file_->to_read())
        ->read(part, sink);
  }

  /// Writes a brick by component first, and then along x, y and z. Says whether it could.
  template <class Number>
  bool spill(const Region& box, std::uint64_t start) const {
    constexpr std::size_t numbers_a_write = std::size_t{1} << 18U;
    if (!file_) file_ = std::make_unique<SpillFile>();
    bool is_written = file_->has_room(start, bytes_of(box));
    const std::size_t width = array_.components;
    HostArray<Number> numbers;
    const auto put = [&](std::size_t place, std::size_t component, double number) {
      numbers.span()[width * place + component] = static_cast<Number>(number);
    };
    for_each_tile(box, width, {component_index, 0, 1, 2}, numbers_a_write, [&](const Tile& piece) {
      if (!is_written) return;
      numbers.resize(width * piece.box.size());
      array_.tiles->read(piece.box,
                         [&](const Tile& tile) { for_each_in_tile(tile, piece.box, put); });
      is_written = file_->write(start + sizeof(Number) * width * place_in(box, piece.box.first),
                                std::as_bytes(numbers.span()));
    });
    return is_written;
  }

  ChunkedArray array_;
  NumberType type_;
  Counts brick_;
  /// Counts bricks, not values.
  Region bricks_;
  mutable std::vector<std::atomic<bool>> is_spilled_;
  /// Guards the making and the writing of the file.
  mutable std::mutex mutex_;
  mutable std::unique_ptr<SpillFile> file_;
};

}  // namespace

std::unique_ptr<TileReader> spilled_tiles(ChunkedArray array) {
  return std::make_unique<SpilledTiles>(std::move(array));
}

}  // namespace clabi::detail
