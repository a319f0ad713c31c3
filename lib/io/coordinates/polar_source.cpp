#include "io/coordinates/polar_source.hpp"

namespace clabi::detail {
namespace {

class ReorderedTiles : public TileReader {
 public:
  ReorderedTiles(std::unique_ptr<TileReader> tiles, const AxisSequence& places)
      : tiles_(std::move(tiles)), places_(places) {}

  void read(const Region& region, const TileSink& sink) const override {
    Region own;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      own.first[axis] = region.first[places_[axis]];
      own.count[axis] = region.count[places_[axis]];
    }
    tiles_->read(own, [&](const Tile& given) {
      Tile tile = given;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        tile.box.first[places_[axis]] = given.box.first[axis];
        tile.box.count[places_[axis]] = given.box.count[axis];
        tile.strides[places_[axis]] = given.strides[axis];
      }
      sink(tile);
    });
  }

  bool holds_floats() const override { return tiles_->holds_floats(); }

 private:
  std::unique_ptr<TileReader> tiles_;
  AxisSequence places_;
};

class PolarSource : public FieldSource {
 public:
  PolarSource(std::unique_ptr<FieldSource> source, const PolarAxes& axes)
      : FieldSource(*source), source_(std::move(source)), places_(axes.places) {
    grid = axes.grid;
    mesh.reset();
    blocks.clear();
    declared = axes.system;
    axis_units = {};
    if (source_->mesh) return;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t place = places_[axis];
      const bool is_length = place == 0 || (place == 2 && declared == Coordinates::cylindrical);
      axis_units[place] = is_length ? source_->axis_units[axis] : "";
    }
    if (places_[0] != 0 || !axis_units[0].empty()) unit = axis_units[0];
  }

  void read(std::size_t array, const NumberSink& sink) override {
    source_->read(array, sink);
    for (const Message& message : source_->messages) say(message);
  }

  AxisSequence order(std::size_t array) const override {
    AxisSequence axes = source_->order(array);
    for (std::size_t& axis : axes) axis = places_[axis];
    return axes;
  }

  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t cache) override {
    if (source_->mesh) throw ReadOnlyWhole("its points are those of a mesh");
    std::unique_ptr<TileReader> own = source_->tiles(array, cache);
    for (const Message& message : source_->messages) say(message);
    if (places_ == AxisSequence{0, 1, 2}) return own;
    return std::make_unique<ReorderedTiles>(std::move(own), places_);
  }

  bool prefers_tiles(std::size_t array) override {
    return !source_->mesh && source_->prefers_tiles(array);
  }

 private:
  std::unique_ptr<FieldSource> source_;
  AxisSequence places_;
};

}  // namespace

std::unique_ptr<FieldSource> on_polar_axes(std::unique_ptr<FieldSource> source,
                                           const PolarAxes& axes) {
  return std::make_unique<PolarSource>(std::move(source), axes);
}

}  // namespace clabi::detail
