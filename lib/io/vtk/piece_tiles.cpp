#include "io/vtk/piece_tiles.hpp"

#include <algorithm>

#include "io/regions/tiling.hpp"
#include "io/vtk/vtk_conventions.hpp"
#include "support/host_array.hpp"

namespace clabi::detail {
namespace {

Region shared_part(const Region& one, const Region& other) {
  Region both;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    both.first[axis] = std::max(one.first[axis], other.first[axis]);
    const std::size_t end =
        std::min(one.first[axis] + one.count[axis], other.first[axis] + other.count[axis]);
    both.count[axis] = end - std::min(end, both.first[axis]);
  }
  return both;
}

class JoinedTiles : public TileReader {
 public:
  JoinedTiles(std::vector<TiledPiece> pieces, std::size_t components)
      : pieces_(std::move(pieces)), components_(components) {}

  void read(const Region& region, const TileSink& sink) const override {
    const std::vector<const TiledPiece*> met = pieces_in(region);
    const auto has_ghosts = [](const TiledPiece* piece) { return piece->ghosts != nullptr; };
    if (met.size() == 1 || std::ranges::none_of(met, has_ghosts)) {
      for (const TiledPiece* piece : met)
        piece->values->read(shared_part(piece->used, region), sink);
      return;
    }
    constexpr std::size_t most_numbers = std::size_t{1} << 17U;
    HostArray<double> numbers;
    for_each_tile(region, components_, {component_index, 0, 1, 2}, most_numbers, [&](Tile tile) {
      numbers.resize(tile.box.size() * components_);
      merge(tile.box, numbers.span());
      tile.numbers = numbers.span();
      sink(tile);
    });
  }

 private:
  std::vector<const TiledPiece*> pieces_in(const Region& region) const {
    std::vector<const TiledPiece*> met;
    for (const TiledPiece& piece : pieces_) {
      if (shared_part(piece.used, region).size() > 0) met.push_back(&piece);
    }
    return met;
  }

  void merge(const Region& region, std::span<double> numbers) const {
    std::vector<char> is_owned(region.size());
    std::vector<char> is_foreign;
    for (const TiledPiece* piece : pieces_in(region)) {
      const Region part = shared_part(piece->used, region);
      is_foreign.assign(region.size(), 0);
      if (piece->ghosts) {
        piece->ghosts->read(part, [&](const Tile& tile) {
          for_each_in_tile(tile, region, [&](std::size_t place, std::size_t, double flag) {
            is_foreign[place] = is_ghost(piece->ghost_name, flag) ? 1 : 0;
          });
        });
      }
      piece->values->read(part, [&](const Tile& tile) {
        for_each_in_tile(tile, region, [&](std::size_t place, std::size_t c, double number) {
          if (is_foreign[place] == 0) is_owned[place] = 1;
          if (is_foreign[place] == 0 || is_owned[place] == 0)
            numbers[components_ * place + c] = number;
        });
      });
    }
  }

  std::vector<TiledPiece> pieces_;
  std::size_t components_;
};

}  // namespace

std::unique_ptr<TileReader> joined_tiles(std::vector<TiledPiece> pieces, std::size_t components) {
  if (pieces.size() == 1) return std::move(pieces.front().values);
  return std::make_unique<JoinedTiles>(std::move(pieces), components);
}

}  // namespace clabi::detail
